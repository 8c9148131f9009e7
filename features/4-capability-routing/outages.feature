@capability-routing @in-process
Feature: When a model is down
  Providers have outages, and an agent should not stop for one.
  A tier says who may step in, and the stand-in passes the same checks as the first choice.

  Background:
    Given the policy says:
      """
      models:
        atlas: { vision: true, price: { input: 10, output: 0 } }
        wren: { vision: false, price: { input: 1, output: 0 } }
        sage: { vision: true, price: { input: 30, output: 0 } }
      routing:
        tiers:
          talk: { model: atlas, fallbacks: [wren, sage] }
          look: { model: atlas, fallbacks: [wren, sage], requires: { vision: true } }
      """
    And "atlas" will be down for 1 call

  Rule: The tier's fallbacks are tried in order, within the same step

    Example: The first fallback answers, and only its answer is paid for
      When the agent calls the "talk" tier
      Then the call is served by "wren"
      And the plan has taken 1 step
      And the plan has spent $0.001

    Example: The outage is over by the next call
      Given the agent calls the "talk" tier
      When the agent calls the "talk" tier
      Then the call is served by "atlas"

    Example: Every model is down
      Given "wren" will be down for 1 call
      And "sage" will be down for 1 call
      When the agent calls the "talk" tier
      Then the call is refused with "provider_unavailable"
      And the plan has spent $0.00

  Rule: A fallback that would be refused is passed over

    Example: It lacks what the tier requires
      When the agent calls the "look" tier
      Then the call is served by "sage"

    Example: The only one that can see would need consent
      Given the policy says:
        """
        guards: { cost: { input_above: 20 } }
        """
      When the agent calls the "look" tier
      Then the call is refused with "provider_unavailable"
      And the plan has spent $0.00

  Rule: A model that is named outright has no fallback

    Example: The agent names the model that is down
      When the agent calls the model "atlas"
      Then the call is refused with "provider_unavailable"
      And the plan has spent $0.00
