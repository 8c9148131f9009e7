@in-process
Feature: Options that change a call's price
  A faster tier, a search or a spoken answer costs more than plain tokens do.
  Each is held before the call and charged after it. Prices are for a million tokens, so at $10 in and
  $100 out, a plain call of 1,000 tokens in and 100 out costs $0.02.

  Background:
    Given the policy says:
      """
      providers: { writer: { api: anthropic } }
      models:
        plain: { price: { input: 10, output: 100 } }
        atlas:
          price:
            input: 10
            output: 100
            cache_read: 1
            tiers: [{ above_tokens: 10000, input: 20 }]
            service_tiers: { flex: { input: 5, output: 50 }, priority: { input: 20, output: 300 } }
            speeds: { fast: 3 }
            regions: { eu: 1.5 }
            per_search: 0.10
            search_sizes: { high: 0.50 }
        cacher: { provider: writer, price: { input: 10, output: 100, cache_write: 15, cache_write_1h: 30 } }
        hoarder: { price: { input: 10, output: 100, cache_write: 15 } }
        courier:
          price:
            input: 10
            output: 100
            cache_read: 1
            reasoning: 200
            service_tiers:
              priority: { input: 20, output: 300, tiers: [{ above_tokens: 5000, input: 60 }] }
        thinker: { price: { input: 10, output: 100, reasoning: 200, input_image: 20 } }
        talker: { price: { input: 10, output: 100, input_audio: 40, output_audio: 400 } }
        seeker: { price: { input: 10, output: 100, per_request: 0.05, per_search: 0.10, always_searches: true } }
      """
    And a plan that may spend $10.00

  Rule: An option is held at the dearest price that it could have

    Scenario Outline: A call to "<model>" with <option> holds <held>
      When the agent asks "<model>" for this: 1,000 tokens in; up to 100 out; <option>
      Then the plan holds <held>

      Examples:
        | model   | option                                    | held    |
        | atlas   | the "priority" service tier               | $0.05   |
        | atlas   | the "flex" service tier                   | $0.02   |
        | atlas   | the "fast" speed                          | $0.06   |
        | atlas   | the "fast" speed; the "eu" region         | $0.09   |
        | atlas   | 2 searches                                | $0.22   |
        | atlas   | 2 searches; searches of size "high"       | $1.02   |
        | plain   | the "standard" speed                      | $0.02   |
        | plain   | 100 predicted tokens                      | $0.03   |
        | plain   | compaction                                | $0.8492 |
        | plain   | caching for an hour                       | $0.03   |
        | cacher  | no caching                                | $0.02   |
        | cacher  | caching                                   | $0.025  |
        | cacher  | caching for an hour                       | $0.04   |
        | cacher  | 2 answers                                 | $0.05   |
        | thinker | 2 answers                                 | $0.06   |
        | talker  | 2 answers                                 | $0.03   |
        | talker  | sound in                                  | $0.05   |
        | talker  | a file                                    | $0.05   |
        | talker  | sound out                                 | $0.05   |
        | seeker  | 2 answers                                 | $0.18   |
        | hoarder | no caching                                | $0.025  |
        | atlas   | the "flex" service tier; the "fast" speed | $0.06   |
        | plain   | compaction; 2 answers                     | $0.8592 |

    Scenario Outline: <tokens> tokens to "<model>" at the "<tier>" service tier hold <held>
      When the agent asks "<model>" for this: <tokens> tokens in; up to 0 out; the "<tier>" service tier
      Then the plan holds <held>

      Examples:
        | model   | tier     | tokens | held     |
        | atlas   | standard | 10,000 | $0.10    |
        | atlas   | standard | 10,001 | $0.20002 |
        | courier | priority | 5,000  | $0.10    |
        | courier | priority | 5,001  | $0.30006 |

    Example: A service tier's own price for long requests applies from its first token
      Given the policy says:
        """
        models: { courier: { price: { tiers: [{ above_tokens: 2000, input: 20 }] } } }
        """
      When the agent asks "courier" for this: 5,001 tokens in; up to 0 out; the "priority" service tier
      Then the plan holds $0.30006

  Rule: Under a money limit, an option with no price is refused

    Scenario Outline: A call with <option> is refused until the model has "<price>"
      When the agent asks "plain" for this: 1,000 tokens in; up to 100 out; <option>
      Then the call is refused with "price_unknown"
      And the refusal mentions "<price>"

      Examples:
        | option                      | price                  |
        | the "priority" service tier | service_tiers.priority |
        | the "fast" speed            | speeds.fast            |
        | the "constructor" speed     | speeds.constructor     |
        | the "eu" region             | regions.eu             |
        | 2 searches                  | per_search             |
        | sound in                    | input_audio            |
        | sound out                   | output_audio           |

  Rule: Each part of the usage is charged once, at the rate that the provider says it ran at

    Scenario Outline: "<model>" is charged <charged> for <usage>
      Given the agent asks "<model>" for this: 1,000 tokens in; up to 100 out
      When the provider reports this: <usage>
      Then the call is charged <charged>

      Examples:
        | model   | usage                                                                       | charged          |
        | atlas   | 1,000 tokens in; 100 out; the "flex" service tier                           | exactly $0.01    |
        | atlas   | 1,000 from the cache; 0 out; the "priority" service tier                    | exactly $0.002   |
        | atlas   | 20,000 tokens in; 0 out; the "priority" service tier                        | exactly $0.80    |
        | atlas   | 1,000 tokens in; 100 out; the "fast" speed                                  | exactly $0.06    |
        | atlas   | 1,000 tokens in; 100 out; the "eu" region                                   | exactly $0.03    |
        | atlas   | 1,000 tokens in; 100 out; 3 searches                                        | exactly $0.32    |
        | plain   | 1,000 cached for an hour; 0 out                                             | exactly $0.02    |
        | plain   | 1,000 tokens in; 100 out; a further pass of 3,000 tokens in                 | exactly $0.05    |
        | atlas   | 0 out; the "fast" speed; the "eu" region; a further pass of 1,000 tokens in | exactly $0.045   |
        | thinker | 1,000 tokens in; 500 of them seen; 100 out; 40 of them reasoning            | exactly $0.029   |
        | talker  | 1,000 tokens in; 500 of them heard; 100 out; 50 of them spoken              | exactly $0.05    |
        | seeker  | 1,000 tokens in; 100 out                                                    | exactly $0.17    |
        | courier | 5,000 tokens in; 1,000 from the cache; 0 out; the "priority" service tier   | exactly $0.306   |
        | courier | 100 out; 100 of them reasoning; the "priority" service tier                 | exactly $0.06    |
        | atlas   | 1,000 cached for an hour; 9,001 tokens in; 0 out                            | exactly $0.22002 |
        | atlas   | 0 out; the "flex" service tier; a further pass of 1,000 tokens in           | exactly $0.005   |
        | plain   | 1,000 tokens in; 100 out; 0 images                                          | exactly $0.02    |

    Scenario Outline: A reply that is silent on <option> is charged <charged>, as it was asked
      Given the agent asks "atlas" for this: 1,000 tokens in; up to 100 out; <option>
      When the provider reports this: 1,000 tokens in; 100 out
      Then the call is charged exactly <charged>

      Examples:
        | option                      | charged |
        | the "priority" service tier | $0.05   |
        | the "fast" speed            | $0.06   |
        | 2 searches                  | $0.22   |
        | the "eu" region             | $0.03   |

    Scenario Outline: A further pass <by> is charged at the speed that was asked for
      Given the agent asks "atlas" for this: 1,000 tokens in; up to 100 out; the "fast" speed
      When the provider reports this: 0 out; <pass>
      Then the call is charged exactly $0.03

      Examples:
        | by                      | pass                                         |
        | that names no model     | a further pass of 1,000 tokens in            |
        | by the call's own model | a further pass of 1,000 tokens in by "atlas" |

    Example: Another model's pass is not charged at the speed of the call's own
      Given the agent asks "atlas" for this: 1,000 tokens in; up to 100 out; the "fast" speed; "plain" as an advisor
      When the provider reports this: 0 out; a further pass of 1,000 tokens in by "plain"
      Then the call is charged exactly $0.01

    Example: Tokens that are written to the cache count towards a long request
      Given the agent asks "atlas" for this: 1,000 tokens in; up to 100 out
      When the provider reports this: 1,000 written to the cache; 9,001 tokens in; 0 out
      Then the call is charged exactly $0.20002

  Rule: Usage that has no price is charged at the plain rates, as an estimate

    Scenario Outline: A plain model is charged <charged> for <usage>
      Given the agent asks "<model>" for this: 1,000 tokens in; up to 100 out
      When the provider reports this: <usage>
      Then the call is charged <charged>

      Examples:
        | model | usage                                                 | charged            |
        | plain | 1,000 tokens in; 100 out; the "priority" service tier | an estimated $0.02 |
        | plain | 1,000 tokens in; 500 of them heard; 0 out             | an estimated $0.01 |
        | plain | 100 out; 50 of them spoken                            | an estimated $0.01 |
        | plain | 100 out; 50 of them drawn                             | an estimated $0.01 |
        | plain | 100 out; 2 searches                                   | an estimated $0.01 |
        | plain | 100 out; 2 images                                     | an estimated $0.01 |
        | plain | 500 tokens in                                         | an estimated $0.02 |

  Rule: The provider's own bill counts when it is the higher one

    Scenario Outline: "<model>" is charged <charged> for <usage>
      Given the agent asks "<model>" for this: 1,000 tokens in; up to 100 out
      When the provider reports this: <usage>
      Then the call is charged <charged>

      Examples:
        | model | usage                                       | charged       |
        | plain | 1,000 tokens in; 100 out; a bill of 5 cents | exactly $0.05 |
        | plain | 1,000 tokens in; 100 out; a bill of 0 cents | exactly $0.02 |
        | plain | 60 seconds of sound; a bill of 7 cents      | exactly $0.07 |
        | plain | 100 out; 2 searches; a bill of 0 cents      | exactly $0.01 |
        | plain | a bill of 4 cents                           | exactly $0.04 |

  Rule: An answer that breaks off is charged an estimate of what it had used, and never more than its hold

    Scenario Outline: An answer that breaks off after <progress> is charged <charged>
      Given the agent asks "plain" for this: 1,000 tokens in; up to 100 out
      When the answer breaks off after <progress>
      Then the call is charged an estimated <charged>

      Examples:
        | progress                                 | charged |
        | 20 tokens, with 30 allowed for reasoning | $0.015  |
        | 90 tokens, with 30 allowed for reasoning | $0.02   |
        | 20 tokens, with its input counted as 400 | $0.006  |
