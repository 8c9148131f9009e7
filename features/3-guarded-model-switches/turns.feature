@guarded-model-switches
Feature: Switching models during a turn
  A turn that changes model half way gives an answer that neither model stands behind.
  A pick made during a turn waits for the next one, and is checked again when it is applied.

  Background:
    Given the policy says:
      """
      models:
        atlas: { price: { input: 3, output: 15 } }
        wren: { context_tokens: 8000, price: { input: 1, output: 2 } }
        sage: { price: { input: 30, output: 150 } }
      guards:
        cost: { input_above: 20 }
      """
    And a session on "atlas"
    And a turn is running

  Rule: A session keeps its model for a whole turn

    Example: The pick waits
      When the user picks "wren --provider bazaar"
      Then the switch is deferred
      And the session is on "atlas"
      And a switch to "wren" is pending
      And the pending switch shows the provider "bazaar"

    Example: It is applied when the next turn starts
      Given the user picks "wren"
      When the next turn starts
      Then the session is on "wren"
      And no switch is pending

    Example: It cannot be hurried by starting a second turn
      Given the user picks "wren"
      When another turn is started alongside
      Then the turn is refused with "conflict"
      And the session is on "atlas"

    Example: The turn has been silent for a second under 15 minutes
      Given 899 seconds pass
      When the user picks "wren"
      Then the switch is deferred

    Example: After 15 minutes its client counts as gone, and the turn as over
      Given 15 minutes pass
      When the user picks "wren"
      Then the session is on "wren"

  Rule: Consent is asked for at the pick, and kept with it

    Example: Without consent nothing is stored
      When the user picks "sage"
      Then the user is asked to confirm
      And no switch is pending

    Example: With consent the pick is applied at the next turn
      Given the user picks "sage" and confirms
      When the next turn starts
      Then the session is on "sage"

  Rule: The latest accepted pick wins

    Example: A second pick replaces the first
      Given the user picks "sage" and confirms
      When the user picks "wren"
      Then a switch to "wren" is pending

    Scenario Outline: A pick that <case> replaces nothing
      Given the user picks "wren"
      When the user picks "<pick>"
      Then a switch to "wren" is pending

      Examples:
        | case              | pick     |
        | still needs a yes | sage     |
        | is refused        | nonesuch |

    Example: A pick between turns clears an older pending one
      Given the user picks "sage" and confirms
      And the turn ends
      When the user picks "wren"
      Then the session is on "wren"
      And no switch is pending

  Rule: Consent covers the warnings as they stood when it was given

    Example: The price has risen
      Given the user picks "sage" and confirms
      And the policy is changed to say:
        """
        models: { sage: { price: { input: 30.01 } } }
        """
      When the next turn starts
      Then the switch is dropped with "consent_required"
      And the notice mentions "$30.01"
      And the session is on "atlas"

    Example: A dearer tier was added for long requests
      Given the user picks "sage" and confirms
      And the policy is changed to say:
        """
        models: { sage: { price: { tiers: [{ above_tokens: 1000, input: 90 }] } } }
        """
      When the next turn starts
      Then the switch is dropped with "consent_required"
      And the session is on "atlas"

    Example: The price has fallen
      Given the user picks "sage" and confirms
      And the policy is changed to say:
        """
        models: { sage: { price: { input: 25 } } }
        """
      When the next turn starts
      Then the session is on "sage"

    Scenario Outline: A new warning fires for "<model>"
      Given the user picks "<model>" and confirms
      And the policy is changed to say:
        """
        models: { <model>: { trains_on_data: true } }
        """
      When the next turn starts
      Then the switch is dropped with "consent_required"
      And the session is on "atlas"

      Examples:
        | model |
        | sage  |
        | wren  |

  Rule: A pending pick that can no longer work is dropped

    Example: The turn made the history too long
      Given the user picks "wren"
      And the turn ends with 9,000 tokens of history
      When the next turn starts
      Then the switch is dropped with "context_too_large"
      And the session is on "atlas"

    Example: The model has left the policy
      Given the user picks "wren"
      And the policy is changed to say:
        """
        models: { wren: null }
        """
      When the next turn starts
      Then the switch is dropped with "unknown_model"
      And the session is on "atlas"

  Rule: A broken guard does not cost the user the pick, but no switch is ever applied unguarded

    Background:
      Given a guard in code that is broken

    Example: During a turn the pick is kept
      When the user picks "wren"
      Then the switch is deferred

    Example: Another guard's warning still asks for consent
      When the user picks "sage"
      Then the user is asked to confirm

    Example: The guard is mended in time
      Given the user picks "wren"
      And the guard is mended
      When the next turn starts
      Then the session is on "wren"

    Example: It is still broken when the pick is applied
      Given the user picks "wren"
      When the next turn starts
      Then the switch is dropped with "guard_error"
      And the session is on "atlas"

    Example: Between turns the pick is refused at once
      Given the turn ends
      When the user picks "wren" and confirms
      Then the pick is refused with "guard_error"
      And the session is on "atlas"

    Example: A guard that cannot answer at once counts as broken
      Given a guard in code that answers too late, with a promise
      And the turn ends
      When the user picks "wren"
      Then the pick is refused with "guard_error"
      And the session is on "atlas"
