Feature: Rates that the policy leaves out
  Most policies give a model only its prices for input and output, but the bill also has caches, long requests
  and searches. For a well-known model, Holdpoint knows those. Prices are for a million tokens.

  Background:
    Given the policy says:
      """
      providers: { anthropic: { api: anthropic } }
      models:
        sonnet: { provider: anthropic, id: claude-sonnet-4-5, price: { input: 3, output: 15 } }
      """

  Rule: A well-known model is charged its vendor's rates, in proportion to the price that the policy states

    Scenario Outline: A turn that is mostly read from the cache costs <cost> at <price>
      Given the policy says:
        """
        models: { sonnet: { price: { input: <input>, output: <output> } } }
        """
      When "sonnet" reports this usage:
        | cache_read_input_tokens     | 100,000 |
        | cache_creation_input_tokens | 1,000   |
        | input_tokens                | 10      |
        | output_tokens               | 200     |
      Then it costs <cost>

      Examples:
        | price          | input | output | cost     |
        | the list price | 3     | 15     | $0.03678 |
        | half of it     | 1.5   | 7.5    | $0.01839 |

    Scenario Outline: A request of <tokens> tokens is at the <rate> rate
      When "sonnet" reports this usage:
        | input_tokens  | <tokens> |
        | output_tokens | 0        |
      Then it costs <cost>

      Examples:
        | tokens  | rate         | cost      |
        | 200,000 | plain        | $0.60     |
        | 200,001 | long-context | $1.200006 |

    Example: Twenty searches cost a cent each
      When "sonnet" reports this usage:
        | input_tokens                        | 0  |
        | output_tokens                       | 0  |
        | server_tool_use.web_search_requests | 20 |
      Then it costs $0.20

    Example: A call that may write to the cache and search twice holds the price of both
      Given a plan that may spend $10.00
      When the agent starts a call to "sonnet" with:
        | input_tokens          | 100,000 |
        | max_output_tokens     | 0       |
        | options.cache_control | true    |
        | options.searches      | 2       |
      Then the plan holds $0.395

  Rule: A rate that the policy states is never replaced

    Scenario Outline: 300,000 tokens from the cache cost <cost> with "<stated>"
      Given the policy says:
        """
        models: { sonnet: { price: { <stated> } } }
        """
      When "sonnet" reports this usage:
        | cache_read_input_tokens | 300,000 |
        | input_tokens            | 0       |
        | output_tokens           | 0       |
      Then it costs <cost>

      Examples:
        | stated                   | cost  |
        | tiers: []                | $0.09 |
        | tiers: [], cache_read: 1 | $0.30 |

  Rule: A model gets only its own rates, and only beside a stated price

    Scenario Outline: 100,000 tokens from the cache of "<id>" cost <cost>
      Given the policy says:
        """
        models: { sonnet: { id: <id> } }
        """
      When "sonnet" reports this usage:
        | cache_read_input_tokens | 100,000 |
        | input_tokens            | 0       |
        | output_tokens           | 0       |
      Then it costs <cost>

      Examples:
        | id                          | which is             | cost  |
        | claude-sonnet-4-5-20250929  | a dated name         | $0.03 |
        | anthropic/claude-sonnet-4-5 | a relay's name       | $0.03 |
        | claude-sonnet-4-5-distilled | only named after one | $0.30 |
        | claude-sonnet-4-55          | only spelt like one  | $0.30 |

    Example: A well-known model with no stated price has none
      Given the policy says:
        """
        models: { haiku: { provider: anthropic, id: claude-haiku-4-5 } }
        """
      When "haiku" reports this usage:
        | input_tokens  | 1,000 |
        | output_tokens | 100   |
      Then the pricing is refused with "price_unknown"
