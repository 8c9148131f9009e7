@capability-routing
Feature: A dry run of the tiers
  A tier whose model cannot do its work should be caught before the policy ships.
  The dry run compares each tier's own model with what the tier requires.

  Background:
    Given the policy says:
      """
      models:
        atlas: { vision: true }
        wren: { vision: false }
        mystery: {}
      routing:
        tiers:
          look: { model: atlas, requires: { vision: true } }
      """

  Rule: An active tier blocks unless its own model is known to qualify

    Example: It qualifies
      When the tiers get a dry run
      Then the "look" tier is rated "ok"
      And the dry run passes

    Scenario Outline: It is rated <rating>, however good its fallback
      Given the policy says:
        """
        routing: { tiers: { look: { model: <model>, fallbacks: [atlas] } } }
        """
      When the tiers get a dry run
      Then the "look" tier is rated "<rating>"
      And the dry run is blocked by "vision"

      Examples:
        | model   | rating     |
        | wren    | fail       |
        | mystery | unverified |

  Rule: A shadow tier only warns

    Example: Its model lacks vision
      Given the policy says:
        """
        routing: { tiers: { look: { model: wren, mode: shadow } } }
        """
      When the tiers get a dry run
      Then the dry run passes
      And the dry run warns of "lacks vision"

  Rule: A policy whose dry run is blocked still serves

    Example: The fallback takes the work
      Given the policy says:
        """
        routing: { tiers: { look: { model: wren, fallbacks: [atlas] } } }
        """
      When a "look" task is routed
      Then it goes to "atlas"
