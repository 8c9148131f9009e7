@capability-routing
Feature: A dry run of the tiers
  A tier whose model cannot do its work should be caught before the policy ships.
  A check of the policy is a dry run: it compares each tier's own model with what the tier requires.

  Background:
    Given an empty policy
    And these models:
      | model   | vision  |
      | atlas   | yes     |
      | wren    | no      |
      | mystery | unknown |
    And the "look" tier uses "atlas"
    And the "look" tier requires "vision"

  Rule: An active tier blocks unless its own model is known to qualify

    Example: A tier whose own model qualifies passes the dry run
      When the policy is checked
      Then the "look" tier is rated "ok"
      And the check passes

    Example: A tier that requires nothing passes the dry run on an unlisted model
      Given the "chat" tier uses "unlisted"
      When the policy is checked
      Then the "chat" tier is rated "ok"
      And the check passes

    Scenario Outline: A tier on "<model>" is rated <rating>, however good its fallback
      Given the "look" tier uses "<model>"
      And the "look" tier falls back to "atlas"
      When the policy is checked
      Then the "look" tier is rated "<rating>"
      And the check fails with "vision"

      Examples:
        | model   | rating     |
        | wren    | fail       |
        | mystery | unverified |

    Scenario Outline: A tier that needs a large window is rated <rating> when its model's window is <window>
      Given these models:
        | model | vision   | window   |
        | lark  | <vision> | <window> |
      And the "look" tier uses "lark"
      And the "look" tier requires a window of 100,000 tokens
      When the policy is checked
      Then the "look" tier is rated "<rating>"
      And the check fails with "<remedy>"

      Examples:
        | vision  | window  | rating     | remedy                                 |
        | yes     | unknown | unverified | with its window under models.lark      |
        | unknown | 8,000   | fail       | Choose a model that has what is needed |

  Rule: A shadow tier only warns

    Example: A shadow tier whose model lacks vision passes the dry run with a warning
      Given the "look" tier uses "wren"
      And the "look" tier is in shadow mode
      When the policy is checked
      Then the check passes
      And the check warns of "lacks vision"

  Rule: A policy whose dry run is blocked still serves

    Example: A tier that fails the dry run still sends its work to a capable fallback
      Given the "look" tier uses "wren"
      And the "look" tier falls back to "atlas"
      When a "look" task is routed
      Then it goes to "atlas"
