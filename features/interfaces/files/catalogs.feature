@interface
Feature: Catalogs as they are published
  LiteLLM and models.dev each have a format of their own, with odd entries among thousands of good ones.
  A team uses either file unedited, and no odd entry may turn into a wrong price.

  Rule: A LiteLLM entry gives prices for one token, and what it does not say clearly is unknown

    Background:
      Given a file "holdpoint.yaml" with "catalogs: [prices/litellm.json]"

    Example: A model as published
      Given a file "prices/litellm.json" with:
        """
        { "atlas": {
          "supports_function_calling": true, "supports_vision": false,
          "max_input_tokens": 128000, "max_tokens": 4096,
          "input_cost_per_token": 0.0000029999900000000002,
          "cache_creation_input_token_cost_above_1hr": 0.000006,
          "input_cost_per_token_above_200k_tokens": 0.000006,
          "input_cost_per_token_above_200k_tokens_priority": 0.00009
        } }
        """
      When I run "holdpoint models list atlas --json"
      Then the JSON output has:
        | 0.name                       | "atlas"   |
        | 0.provider                   | null      |
        | 0.tool_calling               | true      |
        | 0.vision                     | false     |
        | 0.reasoning                  | null      |
        | 0.context_tokens             | 128000    |
        | 0.price.input                | "2.99999" |
        | 0.price.cache_write_1h       | "6.00"    |
        | 0.price.tiers.0.above_tokens | 200000    |
        | 0.price.tiers.0.input        | "6.00"    |

    Scenario Outline: <case>
      Given a file "prices/litellm.json" with '{ "atlas": { <entry> } }'
      When I run "holdpoint models list atlas --json"
      Then the JSON output has:
        | 0.name   | "atlas" |
        | 0.<fact> | <value> |

      Examples:
        | case                                  | entry                                                     | fact            | value  |
        | A window of 0 is unknown              | "max_input_tokens": 0, "max_tokens": 4096                 | context_tokens  | null   |
        | An odd flag is unknown                | "supports_vision": "partly"                               | vision          | null   |
        | A window in quotes is read            | "max_input_tokens": "8000"                                | context_tokens  | 8000   |
        | A price in quotes is read             | "input_cost_per_token": "2e-6"                            | price.input     | "2.00" |
        | An image model is priced by the image | "mode": "image_generation", "output_cost_per_image": 0.04 | price.per_image | "0.04" |

    Example: Transcription is priced by the minute, once
      Given a file "prices/litellm.json" with:
        """
        { "scribe": { "mode": "audio_transcription", "input_cost_per_second": 0.0001, "output_cost_per_second": 0.0001 } }
        """
      When I run "holdpoint models list scribe --json"
      Then the JSON output has:
        | 0.name                   | "scribe" |
        | 0.price.per_audio_minute | "0.006"  |

    Example: The first step is the base price, and a later step is a tier
      Given a file "prices/litellm.json" with:
        """
        { "atlas": { "tiered_pricing": [
          { "range": [0, 32000], "input_cost_per_token": 1e-6 },
          { "range": [32000, 99000], "input_cost_per_token": 2e-6 }
        ] } }
        """
      When I run "holdpoint models list atlas --json"
      Then the JSON output has:
        | 0.name                       | "atlas" |
        | 0.price.input                | "1.00"  |
        | 0.price.tiers.0.above_tokens | 32000   |
        | 0.price.tiers.0.input        | "2.00"  |

    Example: Not every key is a model
      Given a file "prices/litellm.json" with:
        """
        { "sample_spec": { "mode": "one of: chat, embedding", "supports_vision": true },
          "fallback_generalizations": { "rules": [] },
          "broken": 7,
          "atlas": { "mode": "chat" } }
        """
      When I run "holdpoint models list --json"
      Then the JSON output has:
        | *.name | ["atlas"] |

  Rule: A LiteLLM entry under the declared provider's name goes before the bare one

    Scenario Outline: The provider is <provider>
      Given a file "litellm.json" with:
        """
        { "atlas": { "max_input_tokens": 128000 }, "main/atlas": { "max_input_tokens": 64000 } }
        """
      And a file "holdpoint.yaml" with:
        """
        catalogs: [litellm.json]
        providers: { <provider>: { api: openai } }
        models: { ours: { id: atlas, provider: <provider> } }
        """
      When I run "holdpoint models list ours --json"
      Then the JSON output has:
        | 0.name           | "ours"   |
        | 0.context_tokens | <window> |

      Examples:
        | provider | window |
        | main     | 64000  |
        | spare    | 128000 |

  Rule: A models.dev model is read from its own vendor, or else as cautiously as possible

    Background:
      Given a file "api.json" with:
        """
        {
          "openai": { "models": { "atlas": {
            "tool_call": true, "reasoning": true, "modalities": { "input": ["text", "image"] },
            "limit": { "context": 400000, "input": 272000 },
            "cost": { "input": 3, "output": 15, "cache_read": 0.3, "context_over_200k": { "input": 6 } }
          } } },
          "bazaar": { "models": { "broken": null, "atlas": {
            "tool_call": true, "reasoning": false, "modalities": { "input": ["text"] },
            "limit": { "context": 32000 },
            "cost": { "input": 4, "output": 12, "tiers": [{ "tier": { "type": "context", "size": 16000 }, "input": 5 }] }
          } } }
        }
        """
      And a file "holdpoint.yaml" with:
        """
        catalogs: [api.json]
        providers: { main: { api: openai }, bazaar: { api: openai } }
        models:
          direct: { id: atlas, provider: main }
          resold: { id: atlas, provider: bazaar }
        """

    Scenario Outline: <case>
      When I run "holdpoint models list <model> --json"
      Then the JSON output has:
        | 0.name                       | "<model>" |
        | 0.vision                     | <vision>  |
        | 0.context_tokens             | <window>  |
        | 0.price.input                | <input>   |
        | 0.price.tiers.0.above_tokens | <step>    |

      Examples:
        | case                                 | model        | vision | window | input  | step   |
        | The name includes the vendor         | openai/atlas | true   | 272000 | "3.00" | 200000 |
        | The provider is named like one       | resold       | false  | 32000  | "4.00" | 16000  |
        | The provider's api is named like one | direct       | true   | 272000 | "3.00" | 200000 |

    Example: Nothing says which vendor
      When I run "holdpoint models list atlas --json"
      Then the JSON output has:
        | -1.name                | "atlas" |
        | -1.tool_calling        | true    |
        | -1.reasoning           | null    |
        | -1.context_tokens      | 32000   |
        | -1.price.input         | "4.00"  |
        | -1.price.output        | "15.00" |
        | -1.price.cache_read    | "4.00"  |
        | -1.price.tiers.0.input | "5.00"  |
        | -1.price.tiers.1.input | "6.00"  |

  Rule: A file in neither format refuses the policy

    Scenario Outline: <case>
      Given a file "prices.json" with '<text>'
      And a file "holdpoint.yaml" with "catalogs: [prices.json]"
      When I run "holdpoint models list --json"
      Then the JSON error is "invalid_policy", mentioning "<words>"
      And the JSON output has:
        | error.faults.length | 1 |

      Examples:
        | case                | text                  | words             |
        | A download cut off  | { "atlas": {          | line 1, column 13 |
        | Some other document | { "error": "denied" } | lists no models   |
