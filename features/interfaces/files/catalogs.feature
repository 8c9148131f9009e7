@interface @files
Feature: Catalogs as they are published
  LiteLLM and models.dev each have a format of their own, with odd entries among thousands of good ones.
  A team uses either file unedited, and no odd entry may turn into a wrong price.

  Rule: A LiteLLM entry gives prices for one token, and what it does not say clearly is unknown

    Background:
      Given a policy file that reads "catalogs: [prices/litellm.json]"

    Example: A model as published
      Given a catalog file "prices/litellm.json" that reads:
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
      Given a catalog file "prices/litellm.json" that reads '{ "atlas": { <entry> } }'
      When the policy file is checked
      Then the checked model "atlas" has:
        | <fact> | <value> |

      Examples:
        | case                                  | entry                                                     | fact            | value   |
        | A window of 0 is unknown              | "max_input_tokens": 0, "max_tokens": 4096                 | context_tokens  | unknown |
        | An odd flag is unknown                | "supports_vision": "partly"                               | vision          | unknown |
        | A window in quotes is read            | "max_input_tokens": "8000"                                | context_tokens  | 8000    |
        | A price in quotes is read             | "input_cost_per_token": "2e-6"                            | price.input     | $2.00   |
        | An image model is priced by the image | "mode": "image_generation", "output_cost_per_image": 0.04 | price.per_image | $0.04   |

    Example: Transcription is priced by the minute, once
      Given a catalog file "prices/litellm.json" that reads:
        """
        { "scribe": { "mode": "audio_transcription", "input_cost_per_second": 0.0001, "output_cost_per_second": 0.0001 } }
        """
      When the policy file is checked
      Then the checked model "scribe" has:
        | price.per_audio_minute | $0.006 |

    Example: The first step is the base price, and a later step is a tier
      Given a catalog file "prices/litellm.json" that reads:
        """
        { "atlas": { "tiered_pricing": [
          { "range": [0, 32000], "input_cost_per_token": 1e-6 },
          { "range": [32000, 99000], "input_cost_per_token": 2e-6 }
        ] } }
        """
      When the policy file is checked
      Then the checked model "atlas" has:
        | price.input                | $1.00 |
        | price.tiers.0.above_tokens | 32000 |
        | price.tiers.0.input        | $2.00 |

    Example: Not every key is a model
      Given a catalog file "prices/litellm.json" that reads:
        """
        { "sample_spec": { "mode": "one of: chat, embedding", "supports_vision": true },
          "fallback_generalizations": { "rules": [] },
          "broken": 7,
          "atlas": { "mode": "chat" } }
        """
      When the policy file is checked
      Then the checked policy does not know the model "sample_spec"
      And the checked policy does not know the model "fallback_generalizations"
      And the checked policy does not know the model "broken"

  Rule: A LiteLLM entry under the declared provider's name goes before the bare one

    Scenario Outline: The provider is <provider>
      Given a catalog file "litellm.json" that reads:
        """
        { "atlas": { "max_input_tokens": 128000 }, "main/atlas": { "max_input_tokens": 64000 } }
        """
      And a policy file that reads:
        """
        catalogs: [litellm.json]
        providers: { <provider>: { api: openai } }
        models: { ours: { id: atlas, provider: <provider> } }
        """
      When the policy file is checked
      Then the checked model "ours" has:
        | context_tokens | <window> |

      Examples:
        | provider | window |
        | main     | 64000  |
        | spare    | 128000 |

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

  Rule: A file in neither format refuses the policy

    Scenario Outline: <case>
      Given a catalog file "prices.json" that reads '<text>'
      And a policy file that reads "catalogs: [prices.json]"
      When the policy file is checked
      Then the policy file has one error diagnostic, which says "<words>"
      And the policy file is refused whole

      Examples:
        | case                | text                  | words             |
        | A download cut off  | { "atlas": {          | line 1, column 13 |
        | Some other document | { "error": "denied" } | lists no models   |
