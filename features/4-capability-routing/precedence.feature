@capability-routing
Feature: Who chooses the model
  A task, a worker and the policy may each have a view on the model.
  One fixed order settles it, and every decision says which of them won.

  Background:
    Given the policy says:
      """
      models:
        atlas: { vision: true }
        wren: { vision: false }
      routing:
        tiers:
          look: { model: atlas, requires: { vision: true } }
          blind: { model: wren, requires: { vision: true } }
      """

  Rule: A model that is named outright is used unchecked

    Example: The task names a model that lacks what the tier requires
      Given the task names the model "wren"
      When a "look" task is routed
      Then it goes to "wren"
      And the decision's source is "explicit"

    Example: The worker is pinned to one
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

    Example: The worker default runs
      Given the policy says:
        """
        routing: { mode: shadow, default_model: wren }
        """
      When a "look" task is routed
      Then it goes to "wren"
      And the decision's source is "shadow"
      And the tier suggested "atlas"
      And the tier's choice is not applied

    Example: With no worker default the tier's model runs, even one that falls short
      Given the policy says:
        """
        routing: { tiers: { blind: { mode: shadow } } }
        """
      When a "blind" task is routed
      Then it goes to "wren"
      And the reason mentions "lacks vision"

    Example: A tier that does not exist blocks nothing
      Given the policy says:
        """
        routing: { mode: shadow, default_model: wren }
        """
      When a "nonesuch" task is routed
      Then it goes to "wren"

    Example: A tier can be active in a shadow policy
      Given the policy says:
        """
        routing: { mode: shadow, tiers: { blind: { mode: active } } }
        """
      When a "blind" task is routed
      Then it is blocked for lack of "vision"

  Rule: A task that names no tier uses the default tier, or else the worker default

    Example: There is a default tier
      Given the policy says:
        """
        routing: { default_model: wren, tiers: { default: atlas } }
        """
      When a task with no tier is routed
      Then it goes to "atlas"

    Example: There is none
      Given the worker's default model is "wren"
      When a task with no tier is routed
      Then it goes to "wren"
      And the decision's source is "worker_default"

    Example: The worker default must still meet the request's needs
      Given the worker's default model is "wren"
      And the task includes an image
      When a task with no tier is routed
      Then it is blocked for lack of "vision"

    Example: There is no worker default either
      When a task with no tier is routed
      Then it is blocked
      And the reason mentions "routing.default_model"

  Rule: Work for a faulty or unknown tier is blocked, and other tiers go on

    Example: The tier's name is misspelt
      Given the worker's default model is "atlas"
      When a "lokk" task is routed
      Then it is blocked
      And the reason mentions "Did you mean look?"

    Scenario Outline: The tier has <fault>
      Given the policy says:
        """
        routing: { default_model: atlas, tiers: { odd: { model: atlas, <text> } } }
        """
      When an "odd" task is routed
      Then it is blocked
      And the reason mentions "<named>"

      Examples:
        | fault                   | text                                | named              |
        | an unknown requirement  | requires: { telepathy: true }       | telepathy          |
        | a window of zero        | requires: { min_context_tokens: 0 } | min_context_tokens |
        | a flag that is a number | requires: { vision: 3 }             | vision             |
        | a bad mode              | mode: loud                          | mode               |

    Example: A sound tier beside a faulty one
      Given the policy says:
        """
        routing: { tiers: { odd: { model: atlas, mode: loud } } }
        """
      When a "look" task is routed
      Then it goes to "atlas"
