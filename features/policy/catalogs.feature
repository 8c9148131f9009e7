@files
Feature: Model catalogs
  Nobody wants to type thousands of prices. A policy can lean on the catalogs
  that LiteLLM and models.dev publish, as they are published.

  Rule: A LiteLLM catalog gives prices for one token, and what it does not say is unknown

    Background:
      Given a catalog file "prices/litellm.json" that reads:
        """
        {
          "sample_spec": { "mode": "one of: chat, embedding", "supports_vision": true },
          "fallback_generalizations": { "rules": [] },
          "broken": 7,
          "atlas": {
            "supports_function_calling": true, "supports_vision": false,
            "max_input_tokens": 128000, "max_tokens": 4096,
            "input_cost_per_token": 0.0000029999900000000002,
            "cache_creation_input_token_cost_above_1hr": 0.000006,
            "input_cost_per_token_above_200k_tokens": 0.000006,
            "input_cost_per_token_above_200k_tokens_priority": 0.00009
          },
          "main/atlas": { "max_input_tokens": 64000 },
          "vague": { "max_tokens": 4096, "max_input_tokens": 0, "supports_vision": "partly" },
          "quoted": { "max_input_tokens": "8000", "input_cost_per_token": "2e-6" },
          "stepped": { "tiered_pricing": [
            { "range": [0, 32000], "input_cost_per_token": 1e-6 },
            { "range": [32000, 99000], "input_cost_per_token": 2e-6 }
          ] },
          "slip": { "supports_vision": true, "input_cost_per_token": 0.015, "output_cost_per_token": 1e-6 },
          "painter": { "mode": "image_generation", "output_cost_per_image": 0.04 },
          "scribe": { "mode": "audio_transcription", "input_cost_per_second": 0.0001, "output_cost_per_second": 0.0001 }
        }
        """
      And a policy file that reads:
        """
        catalogs: [prices/litellm.json]
        providers: { main: { api: openai }, spare: { api: openai } }
        models:
          at-main: { id: atlas, provider: main }
          at-spare: { id: atlas, provider: spare, vision: true, price: { output: 9 } }
        """

    Example: A model as published
      When the policy file is checked
      Then the checked model "atlas" has:
        | provider                   | null     |
        | tool_calling               | true     |
        | vision                     | false    |
        | reasoning                  | unknown  |
        | context_tokens             | 128000   |
        | price.input                | $2.99999 |
        | price.cache_write_1h       | $6.00    |
        | price.tiers.0.above_tokens | 200000   |
        | price.tiers.0.input        | $6.00    |

    Scenario Outline: <case>
      When the policy file is checked
      Then the checked model "<model>" has:
        | <fact> | <value> |

      Examples:
        | case                                     | model   | fact                   | value   |
        | A window of 0 is unknown                 | vague   | context_tokens         | unknown |
        | An odd flag is unknown                   | vague   | vision                 | unknown |
        | A window in quotes is read               | quoted  | context_tokens         | 8000    |
        | A price in quotes is read                | quoted  | price.input            | $2.00   |
        | The first step is the base price         | stepped | price.input            | $1.00   |
        | A later step is a tier                   | stepped | price.tiers.0.input    | $2.00   |
        | A unit mistake voids every token price   | slip    | price.output           | unknown |
        | A unit mistake leaves the capabilities   | slip    | vision                 | true    |
        | An image model is priced by the image    | painter | price.per_image        | $0.04   |
        | Transcription is priced by the minute    | scribe  | price.per_audio_minute | $0.006  |
        | The declared provider's entry goes first | at-main | context_tokens         | 64000   |

    Example: The policy wins field by field, also inside the price
      When the policy file is checked
      Then the checked model "at-spare" has:
        | vision       | true     |
        | tool_calling | true     |
        | price.input  | $2.99999 |
        | price.output | $9.00    |

    Example: Not every key is a model
      When the policy file is checked
      Then the checked policy does not know the model "sample_spec"
      And the checked policy does not know the model "fallback_generalizations"
      And the checked policy does not know the model "broken"

  Rule: A models.dev model is read from its own vendor, or else as cautiously as possible

    Background:
      Given a catalog file "api.json" that reads:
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
      And a policy file that reads:
        """
        catalogs: [api.json]
        providers: { main: { api: openai }, bazaar: { api: openai } }
        models:
          direct: { id: atlas, provider: main }
          resold: { id: atlas, provider: bazaar }
        """

    Scenario Outline: <case>
      When the policy file is checked
      Then the checked model "<model>" has:
        | vision                     | <vision> |
        | context_tokens             | <window> |
        | price.input                | <input>  |
        | price.tiers.0.above_tokens | <step>   |

      Examples:
        | case                                 | model        | vision | window | input | step   |
        | The name includes the vendor         | openai/atlas | true   | 272000 | $3.00 | 200000 |
        | The provider is named like one       | resold       | false  | 32000  | $4.00 | 16000  |
        | The provider's api is named like one | direct       | true   | 272000 | $3.00 | 200000 |

    Example: Nothing says which vendor
      When the policy file is checked
      Then the checked model "atlas" has:
        | tool_calling        | true    |
        | reasoning           | unknown |
        | context_tokens      | 32000   |
        | price.input         | $4.00   |
        | price.output        | $15.00  |
        | price.cache_read    | $4.00   |
        | price.tiers.0.input | $5.00   |
        | price.tiers.1.input | $6.00   |

  Rule: The latest word on a model counts

    Background:
      Given a catalog file "old.json" that reads '{ "atlas": { "supports_vision": true, "max_input_tokens": 8000 } }'

    Example: A later catalog wins field by field
      Given a catalog file "new.json" that reads '{ "atlas": { "max_input_tokens": 9000 } }'
      And a policy file that reads "catalogs: [old.json, new.json]"
      When the policy file is checked
      Then the checked model "atlas" has:
        | vision         | true |
        | context_tokens | 9000 |

    Example: A catalog that has changed is read again
      Given a policy file that reads "catalogs: [old.json]"
      And the policy file was checked before
      And a catalog file "old.json" that reads '{ "atlas": { "max_input_tokens": 9000 } }'
      When the policy file is checked
      Then the checked model "atlas" has:
        | context_tokens | 9000 |

  Rule: A catalog that cannot be read refuses the policy

    Scenario Outline: <case>
      Given a catalog file "prices.json" that reads '<text>'
      And a policy file that reads "catalogs: [prices.json]"
      When the policy file is checked
      Then the policy file has one error diagnostic, which says "<words>"
      And the policy file is refused whole

      Examples:
        | case                | text                  | words             |
        | A download cut off  | { "atlas": {          | line 1, column 13 |
        | An empty file       |                       | is empty          |
        | Some other document | { "error": "denied" } | lists no models   |
