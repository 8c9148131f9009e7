@capability-routing
Feature: Who chooses the model
  A task, a worker and the policy may each have a view on the model.
  One fixed order settles it, and every decision says which of them won.

  Background:
    Given an empty policy
    And these models:
      | model | vision |
      | atlas | yes    |
      | wren  | no     |
    And these tiers:
      | tier  | model | requires |
      | look  | atlas | vision   |
      | blind | wren  | vision   |

  Rule: A model that is named outright is used unchecked

    Example: A task goes to the model that it names, even one that lacks what the tier requires
      Given the task names the model "wren"
      When a "look" task is routed
      Then it goes to "wren"
      And the decision's source is "explicit"

    Example: A task goes to the model that its worker is pinned to
      Given the worker is pinned to "wren"
      When a "look" task is routed
      Then it goes to "wren"
      And the decision's source is "worker_explicit"

    Example: The task's model comes before the worker's
      Given the worker is pinned to "wren"
      And the task names the model "sage"
      When a "look" task is routed
      Then it goes to "sage"

  Rule: Shadow mode records what the tier would do, and never blocks

    Example: In shadow mode the worker default runs, and the tier's choice is recorded
      Given routing is in shadow mode
      And the policy's default model is "wren"
      When a "look" task is routed
      Then it goes to "wren"
      And the decision's source is "shadow"
      And the tier suggested "atlas"
      And the tier's choice is not applied

    Example: In shadow mode with no worker default the tier's model runs, even one that falls short
      Given the "blind" tier is in shadow mode
      When a "blind" task is routed
      Then it goes to "wren"
      And the reason mentions "lacks vision"

    Example: In shadow mode a tier that does not exist blocks nothing
      Given routing is in shadow mode
      And the policy's default model is "wren"
      When a "nonesuch" task is routed
      Then it goes to "wren"

    Example: A tier can be active in a shadow policy
      Given routing is in shadow mode
      And the "blind" tier is in active mode
      When a "blind" task is routed
      Then it is blocked for lack of "vision"

  Rule: A task that names no tier uses the default tier, or else the worker default

    Example: A task with no tier goes to the default tier
      Given the policy's default model is "wren"
      And the "default" tier uses "atlas"
      When a task with no tier is routed
      Then it goes to "atlas"

    Example: With no default tier, a task with no tier goes to the worker default
      Given the worker's default model is "wren"
      When a task with no tier is routed
      Then it goes to "wren"
      And the decision's source is "worker_default"

    Example: The worker default must still meet the request's needs
      Given the worker's default model is "wren"
      And the task includes an image
      When a task with no tier is routed
      Then it is blocked for lack of "vision"

    Example: A task with no tier is blocked when there is no default of either kind
      When a task with no tier is routed
      Then it is blocked
      And the reason mentions "routing.default_model"

  Rule: Work for a faulty or unknown tier is blocked, and other tiers go on

    Example: A task for a misspelt tier is blocked
      Given the worker's default model is "atlas"
      When a "lokk" task is routed
      Then it is blocked
      And the reason mentions "Did you mean look?"

    Example: A call for a tier that does not exist is told so
      When the agent calls the "nonesuch" tier
      Then the call is refused with "unknown_tier"

    Scenario Outline: A task is blocked when its tier has <fault>
      Given the policy's default model is "atlas"
      And the "odd" tier is spoilt by the setting "<setting>"
      When an "odd" task is routed
      Then it is blocked
      And the reason mentions "<named>"

      Examples:
        | fault                   | setting                             | named              |
        | an unknown requirement  | requires: { telepathy: true }       | telepathy          |
        | a window of zero        | requires: { min_context_tokens: 0 } | min_context_tokens |
        | a flag that is a number | requires: { vision: 3 }             | vision             |
        | a bad mode              | mode: loud                          | mode               |

    Example: A call to a faulty tier is refused as blocked, not as unknown
      Given the "odd" tier is spoilt by the setting "mode: loud"
      When the agent calls the "odd" tier
      Then the call is refused with "capability_blocked"

    Example: A faulty default tier does not hand its work to the worker default
      Given the policy's default model is "atlas"
      And the "default" tier is spoilt by the setting "mode: loud"
      When a task with no tier is routed
      Then it is blocked

    Example: A sound tier goes on beside a faulty one
      Given the "odd" tier is spoilt by the setting "mode: loud"
      When a "look" task is routed
      Then it goes to "atlas"
