Feature: What a call costs
  A budget is only as good as its arithmetic. Providers report their tokens in different ways,
  and each token is billed exactly once, with no rounding. Prices are for a million tokens,
  and each usage table has the names that the provider uses.

  Background:
    Given the policy says:
      """
      models:
        atlas: { price: { input: 3, output: 15, cache_read: 0.30, cache_write: 3.75, cache_write_1h: 6 } }
        sage: { price: { input: 30, output: 180 } }
        tome: { price: { input: 3, output: 15, tiers: [{ above_tokens: 200000, input: 6, output: 22.5 }] } }
        easel: { price: { per_image: 0.04 } }
        scribe: { price: { per_audio_minute: 0.006 } }
      """

  Rule: OpenAI counts cached tokens inside the input, and reasoning inside the output

    Example: 9,000 of 10,000 tokens were cached: 1,000 at $3 and 9,000 at $0.30
      When "atlas" reports this usage:
        | prompt_tokens                       | 10000 |
        | prompt_tokens_details.cached_tokens | 9000  |
        | completion_tokens                   | 0     |
      Then it costs $0.0057

    Example: Cached tokens are read from the usage of OpenAI's Responses API too
      When "atlas" reports this usage:
        | input_tokens                       | 10000 |
        | input_tokens_details.cached_tokens | 9000  |
        | output_tokens                      | 0     |
      Then it costs $0.0057

    Example: 14,746 in at $30 and 1,944 out at $180, with no more for the reasoning among them
      When "sage" reports this usage:
        | prompt_tokens                              | 14746 |
        | completion_tokens                          | 1944  |
        | completion_tokens_details.reasoning_tokens | 1360  |
      Then it costs $0.7923

  Rule: Anthropic counts cache reads and writes beside the input

    Example: Anthropic's 1,000 new tokens and 9,000 from the cache are priced apart
      When "atlas" reports this usage:
        | input_tokens            | 1000 |
        | cache_read_input_tokens | 9000 |
        | output_tokens           | 0    |
      Then it costs $0.0057

    Example: Of 3,000 tokens written to the cache, 2,000 cost $3.75 and the 1,000 kept for an hour cost $6
      When "atlas" reports this usage:
        | input_tokens                             | 0    |
        | cache_creation_input_tokens              | 3000 |
        | cache_creation.ephemeral_1h_input_tokens | 1000 |
        | output_tokens                            | 0    |
      Then it costs $0.0135

  Rule: With no cache price, cached tokens cost what input costs

    Scenario Outline: 600 tokens read from the cache and 400 written to it cost <cost> on "<model>"
      When "<model>" reports this usage:
        | input_tokens                | 0   |
        | cache_read_input_tokens     | 600 |
        | cache_creation_input_tokens | 400 |
        | output_tokens               | 0   |
      Then it costs <cost>

      Examples:
        | model | priced at               | cost     |
        | sage  | its input's $30         | $0.03    |
        | atlas | its own $0.30 and $3.75 | $0.00168 |

  Rule: Once the whole input passes a tier's threshold, the whole request is at that tier

    Scenario Outline: <new> new and <cached> cached tokens are priced at the tier that their sum reaches
      When "tome" reports this usage:
        | input_tokens            | <new>    |
        | cache_read_input_tokens | <cached> |
        | output_tokens           | 1000     |
      Then it costs <cost>

      Examples:
        | new    | cached | cost      |
        | 200000 | 0      | $0.615    |
        | 200001 | 0      | $1.222506 |
        | 1      | 200000 | $1.222506 |

    Example: A cache rate that a tier leaves out doubles when the input's does
      Given the policy says:
        """
        models: { tome: { price: { cache_write_1h: 6 } } }
        """
      When "tome" reports this usage:
        | input_tokens                             | 0       |
        | cache_creation.ephemeral_1h_input_tokens | 300,000 |
        | output_tokens                            | 0       |
      Then it costs $3.60

  Rule: Images and sound have their own prices

    Example: Three images cost three times the price of one
      When "easel" reports this usage:
        | images | 3 |
      Then it costs $0.12

    Example: A minute and a half of speech is priced by the minute
      When "scribe" reports this usage:
        | seconds | 90 |
      Then it costs $0.009

  Rule: What cannot be priced is never taken for free

    Example: Usage that the model has no price for is not priced
      When "atlas" reports this usage:
        | images | 1 |
      Then the pricing is refused with "price_unknown"
      And the refusal mentions "per_image"

    Example: Usage with more tokens cached than sent is not priced
      When "atlas" reports this usage:
        | prompt_tokens                       | 10 |
        | prompt_tokens_details.cached_tokens | 11 |
      Then the pricing is refused with "invalid_request"

    Example: Usage with no count of the input is not priced
      When "atlas" reports this usage:
        | output_tokens | 15 |
      Then the pricing is refused with "invalid_request"

    Example: Usage with no count that Holdpoint knows is not priced
      When "atlas" reports this usage:
        | words | 500 |
      Then the pricing is refused with "invalid_request"
