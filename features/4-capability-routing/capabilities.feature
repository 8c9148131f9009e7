@capability-routing
Feature: Capability routing
  Work sent to a model that cannot do it is paid for and thrown away.
  A task goes only to a model that is known to have what the task needs.

  Background:
    Given the policy says:
      """
      models:
        atlas: { tool_calling: true, reasoning: false, vision: true, context_tokens: 128000 }
        sage: { tool_calling: true, reasoning: true, vision: false, context_tokens: 200000 }
        wren: { tool_calling: false, reasoning: false, vision: false, context_tokens: 8000 }
        mystery: {}
      """

  Rule: A tier's model runs its work when it has all that the tier requires

    Example: It has everything
      Given the policy says:
        """
        routing: { tiers: { plan: { model: sage, requires: { tool_calling: true, reasoning: true } } } }
        """
      When a "plan" task is routed
      Then it goes to "sage"
      And the decision's source is "policy"
      And the tier's choice is applied

    Scenario Outline: It lacks <capability>
      Given the policy says:
        """
        routing: { tiers: { plan: { model: wren, requires: { <capability>: true } } } }
        """
      When a "plan" task is routed
      Then it is blocked for lack of "<capability>"
      And the shortfall is known

      Examples:
        | capability   |
        | tool_calling |
        | reasoning    |
        | vision       |

    Example: A window of exactly the required size is enough
      Given the policy says:
        """
        routing: { tiers: { plan: { model: atlas, requires: { min_context_tokens: 128000 } } } }
        """
      When a "plan" task is routed
      Then it goes to "atlas"

    Example: A window one token short is not
      Given the policy says:
        """
        routing: { tiers: { plan: { model: atlas, requires: { min_context_tokens: 128001 } } } }
        """
      When a "plan" task is routed
      Then it is blocked for lack of "min_context_tokens"

    Example: Requiring "false" requires nothing
      Given the policy says:
        """
        routing: { tiers: { plan: { model: atlas, requires: { vision: false, reasoning: false } } } }
        """
      When a "plan" task is routed
      Then it goes to "atlas"

  Rule: A capability that nobody has declared counts as missing

    Scenario Outline: Nothing says whether "<model>" has vision
      Given the policy says:
        """
        routing: { tiers: { look: { model: <model>, requires: { vision: true } } } }
        """
      When a "look" task is routed
      Then it is blocked for lack of "vision"
      And the shortfall is unknown
      And the reason mentions 'Add "vision: true" under models.<model>'

      Examples:
        | model    |
        | mystery  |
        | unlisted |

    Example: With no needs, any model qualifies
      Given the policy says:
        """
        routing: { tiers: { chat: unlisted } }
        """
      When a "chat" task is routed
      Then it goes to "unlisted"

  Rule: A request adds its own needs to the tier's

    Background:
      Given the policy says:
        """
        routing: { tiers: { quick: wren, other: mystery } }
        """

    Example: It uses tools
      Given the task uses tools
      When a "quick" task is routed
      Then it is blocked for lack of "tool_calling"

    Example: It includes an image
      Given the task includes an image
      When a "quick" task is routed
      Then it is blocked for lack of "vision"

    Example: It just fits the window
      Given the task is 8,000 tokens long
      When a "quick" task is routed
      Then it goes to "wren"

    Example: It is one token too long
      Given the task is 8,001 tokens long
      When a "quick" task is routed
      Then it is blocked for lack of "min_context_tokens"
      And the reason mentions "8001 are needed, and its window is 8000"

    Example: A request of up to 2,048 tokens needs no known window
      Given the task is 2,048 tokens long
      When an "other" task is routed
      Then it goes to "mystery"

    Example: A longer one does
      Given the task is 2,049 tokens long
      When an "other" task is routed
      Then it is blocked for lack of "min_context_tokens"
      And the shortfall is unknown

  Rule: When the tier's model falls short, its first capable fallback runs, and then the worker default

    Example: The first fallback that qualifies comes before the worker default
      Given the policy says:
        """
        routing:
          default_model: sage
          tiers: { act: { model: wren, fallbacks: [mystery, atlas, sage], requires: { tool_calling: true } } }
        """
      When an "act" task is routed
      Then it goes to "atlas"
      And the decision's source is "policy"
      And the tier's choice is applied

    Scenario Outline: The worker default meets the same needs
      Given the policy says:
        """
        routing: { default_model: atlas, tiers: { look: { model: <model>, requires: { vision: true } } } }
        """
      When a "look" task is routed
      Then it goes to "atlas"
      And the decision's source is "worker_default"
      And the tier's choice is not applied
      And the reason mentions "<why>"

      Examples:
        | model   | why          |
        | wren    | lacks vision |
        | mystery | unknown      |

    Example: The worker's own default falls short too
      Given the policy says:
        """
        routing: { default_model: atlas, tiers: { look: { model: wren, requires: { vision: true } } } }
        """
      And the worker's default model is "sage"
      When a "look" task is routed
      Then it is blocked for lack of "vision"
      And the reason mentions '"wren" lacks vision'
