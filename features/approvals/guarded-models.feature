Feature: Calls to a guarded model
  A guard on switching is worth little if an agent can simply name the model in a call.
  A call to a guarded model needs someone's consent too.

  Background:
    Given the policy says:
      """
      models:
        atlas: { vision: false, price: { input: 3, output: 15 } }
        sage: { vision: true, price: { input: 30, output: 150 } }
      routing:
        tiers:
          plan: sage
          default: { model: atlas, fallbacks: [sage] }
      guards:
        cost: { input_above: 20 }
      """

  Rule: A guarded model needs an operator's approval for the plan

    Example: A guarded model that the agent names needs approval
      When the agent calls the model "sage"
      Then the call is refused with "consent_required"
      And no provider was called

    Example: A guarded model that is only a tier's fallback needs approval
      Given the task includes an image
      When the agent calls the "default" tier
      Then the call is refused with "consent_required"
      And no provider was called

    Example: A model's approval lasts beyond the first call
      Given the agent calls the model "sage"
      And an operator grants the request
      And the agent calls the model "sage"
      When the agent calls the model "sage"
      Then the call is served by "sage"

    Example: A model's approval does not cover a higher price
      Given the agent calls the model "sage"
      And an operator grants the request
      And the agent calls the model "sage"
      And the policy is changed to say:
        """
        models: { sage: { price: { input: 60 } } }
        """
      When the agent calls the model "sage"
      Then the call is refused with "consent_required"
      And no provider was called

  Rule: A tier's own model needs none, since the policy chose it

    Example: A call through a tier needs no approval for the tier's own model
      When the agent calls the "plan" tier
      Then the call is served by "sage"

  Rule: A call in a session uses the session's model and its consent

    Example: A confirmed switch covers the session's calls
      Given a session on "atlas"
      And the user picks "sage" and confirms
      When the agent makes a call in the session
      Then the call is served by "sage"

    Example: A session that was opened on a guarded model has no consent to call it
      Given a session on "sage"
      When the agent makes a call in the session
      Then the call is refused with "consent_required"
      And no provider was called

    Example: A call outside a turn is a turn by itself
      Given a session on "atlas"
      And a turn is running
      And the user picks "sage" and confirms
      And the turn ends
      When the agent makes a call in the session
      Then the call is served by "sage"

    Example: A call inside a turn stays on the turn's model
      Given a session on "atlas"
      And a turn is running
      And the user picks "sage" and confirms
      When the agent makes a call in the session
      Then the call is served by "atlas"

    Example: A pick made while a call is running waits for it
      Given a session on "atlas"
      And a call in the session is still running
      When the user picks "sage" and confirms
      Then the switch is deferred

  Rule: No call goes out unguarded

    @in-process
    Example: No call goes out while a guard is broken
      Given a guard in code that is broken
      When the agent calls the model "atlas"
      Then the call is refused with "guard_error"
      And no provider was called
