Feature: Options that change a call's price
  A faster service, a search or a cache costs more than plain tokens do. Each is held before the call
  and charged after it. Prices are for a million tokens, so 1,000 plain tokens in and 100 out cost $0.02.

  Background:
    Given the policy says:
      """
      providers: { main: { api: anthropic } }
      models:
        plain: { provider: main, price: { input: 10, output: 100 } }
        atlas:
          provider: main
          price:
            input: 10
            output: 100
            service_tiers: { flex: { input: 5, output: 50 }, priority: { input: 20, output: 300 } }
            speeds: { fast: 3 }
            regions: { eu: 1.5 }
            per_search: 0.10
            search_sizes: { high: 0.50 }
            cache_write: 15
            cache_write_1h: 30
      """
    And a plan that may spend $10.00

  Rule: An option is held at the dearest price that it could have

    Scenario Outline: A call that asks for <wish> holds <held>
      When the agent starts a call to "atlas" with:
        | input_tokens          | 1,000    |
        | max_output_tokens     | 100      |
        | options.cache_control | false    |
        | options.service_tier  | <tier>   |
        | options.speed         | <speed>  |
        | options.region        | <region> |
      Then the plan holds <held>

      Examples:
        | wish                               | tier     | speed | region | held  |
        | a dearer tier                      | priority |       |        | $0.05 |
        | that tier by its newer name        | fast     |       |        | $0.05 |
        | a cheaper tier that it may not get | flex     |       |        | $0.02 |
        | speed                              |          | fast  |        | $0.06 |
        | speed in a dearer region           |          | fast  | eu     | $0.09 |
        | speed at a cheaper tier            | flex     | fast  |        | $0.06 |

    Scenario Outline: A call that may make two searches of <size> size holds <held>
      When the agent starts a call to "atlas" with:
        | input_tokens        | 0      |
        | max_output_tokens   | 0      |
        | options.searches    | 2      |
        | options.search_size | <size> |
      Then the plan holds <held>

      Examples:
        | size   | held  |
        | medium | $0.20 |
        | high   | $1.00 |

    Scenario Outline: A call that <caches> holds <held>
      When the agent starts a call to "atlas" with:
        | input_tokens      | 1,000   |
        | max_output_tokens | 100     |
        | options.<option>  | <value> |
      Then the plan holds <held>

      Examples:
        | caches                      | option         | value | held   |
        | marks nothing for the cache | cache_control  | false | $0.02  |
        | may write to the cache      | cache_control  | true  | $0.025 |
        | may cache for an hour       | one_hour_cache | true  | $0.04  |

  Rule: Under a money limit, an option with no price is refused

    Scenario Outline: A call with <option> is refused until the model has "<price>"
      When the agent starts a call to "plain" with:
        | input_tokens     | 1,000   |
        | options.<option> | <value> |
      Then the call is refused with "price_unknown"
      And the refusal mentions "<price>"

      Examples:
        | option       | value    | price                  |
        | service_tier | priority | service_tiers.priority |
        | speed        | fast     | speeds.fast            |
        | region       | eu       | regions.eu             |
        | searches     | 2        | per_search             |
        | audio_input  | true     | input_audio            |
        | audio_output | true     | output_audio           |

  Rule: A call is charged for the options that its provider says it ran with, or else for those that it asked for

    Scenario Outline: A call whose usage gives <name> as <value> is charged <cost>
      Given the agent starts a call to "atlas" with 1,000 tokens in and up to 100 out
      When the running call ends with this usage:
        | input_tokens  | 1,000   |
        | output_tokens | 100     |
        | <name>        | <value> |
      Then the call is charged <cost>

      Examples:
        | name                                | value | cost  |
        | service_tier                        | flex  | $0.01 |
        | service_tier                        | fast  | $0.05 |
        | speed                               | fast  | $0.06 |
        | inference_geo                       | eu    | $0.03 |
        | server_tool_use.web_search_requests | 3     | $0.32 |

    Scenario Outline: A reply that is silent on its <option> is charged as it was asked
      Given the agent starts a call to "atlas" with:
        | input_tokens     | 1,000   |
        | options.<option> | <value> |
      When the running call ends after 1,000 tokens in and 100 out
      Then the call is charged <cost>

      Examples:
        | option       | value    | cost  |
        | service_tier | priority | $0.05 |
        | speed        | fast     | $0.06 |
        | region       | eu       | $0.03 |
        | searches     | 2        | $0.22 |

    Example: A tier that has no price is charged at the plain rates, as an estimate
      Given the agent starts a call to "plain" with 1,000 tokens in and up to 100 out
      When the running call ends with this usage:
        | input_tokens  | 1,000    |
        | output_tokens | 100      |
        | service_tier  | priority |
      Then the call is charged an estimate of $0.02

  Rule: The provider's own bill counts when it is the higher one

    Scenario Outline: Tokens worth $0.02 that the provider bills at <bill> are charged <cost>
      Given the agent starts a call to "plain" with 1,000 tokens in and up to 100 out
      When the running call ends with this usage:
        | input_tokens  | 1,000  |
        | output_tokens | 100    |
        | cost          | <bill> |
      Then the call is charged <cost>

      Examples:
        | bill  | cost  |
        | $0.05 | $0.05 |
        | $0.02 | $0.02 |
        | $0.00 | $0.02 |
