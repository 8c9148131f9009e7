@interface
Feature: The gateway's routes
  An agent is guarded by changing its base URL and nothing else.
  So every route that spends money is metered, and there is no other route.

  Background:
    Given a gateway in front of scripted providers
    And the policy says:
      """
      models:
        atlas: { provider: main, id: atlas-2026, price: { input: 10, output: 100 } }
        sonata: { provider: claude, price: { input: 10, output: 100 } }
        vector: { provider: main, price: { input: 10 } }
        painter: { provider: main, price: { per_image: 0.04 } }
        scribe: { provider: main, price: { per_audio_minute: 0.06 } }
        paper: { price: { input: 10, output: 100 } }
      routing: { tiers: { default: atlas } }
      """

  Rule: Each API is passed to the model's provider, and charged

    Scenario Outline: A <api> request
      Given "<provider>" will reply with "usage: { input: 1000, output: <output> }"
      When the agent sends a <api> request to "<model>"
      Then the reply comes from "<model>"
      And the request to "<provider>" has:
        | path | "<path>" |
      And the reply's headers have:
        | x-holdpoint-cost | "<cost>" |
      And the plan has spent $<cost>
      And the plan holds $0.00
      And the plan has taken 1 step

      Examples:
        | api        | model  | provider | path                 | output | cost |
        | chat       | atlas  | main     | /v1/chat/completions | 100    | 0.02 |
        | responses  | atlas  | main     | /v1/responses        | 200    | 0.03 |
        | messages   | sonata | claude   | /v1/messages         | 300    | 0.04 |
        | embeddings | vector | main     | /v1/embeddings       | 0      | 0.01 |

    Example: Each image is charged
      Given "main" will reply, sending:
        """
        { "created": 1, "data": [{ "b64_json": "AA==" }, { "b64_json": "AA==" }] }
        """
      When the agent sends an image request to "painter" with "n: 2"
      Then the request to "main" has:
        | path | "/v1/images/generations" |
      And the plan has spent $0.08

    Example: A minute of sound is charged by its length, though the provider reports none
      Given "main" will reply, sending:
        """
        { "text": "Silence." }
        """
      When the agent sends a transcription request to "scribe"
      Then the reply contains "Silence."
      And the request to "main" has:
        | path | "/v1/audio/transcriptions" |
      And the request to "main" contains "WAVEfmt"
      And the plan has spent $0.06

    Scenario Outline: Cached input in a <api> reply is charged at its own price
      Given the policy says:
        """
        models: { <model>: { price: { cache_read: 1 } } }
        """
      And "<provider>" will reply, sending:
        """
        { "usage": <usage> }
        """
      When the agent sends a <api> request to "<model>"
      Then the plan has spent $0.011

      Examples:
        | api      | model  | provider | usage                                                                                                 |
        | chat     | atlas  | main     | { "prompt_tokens": 2000, "completion_tokens": 0, "prompt_tokens_details": { "cached_tokens": 1000 } } |
        | messages | sonata | claude   | { "input_tokens": 1000, "output_tokens": 0, "cache_read_input_tokens": 1000 }                         |

  Rule: An unknown route is never an unmetered pass

    Scenario Outline: A post to <path>
      When the caller posts to "<path>":
        """
        {"model": "atlas", "prompt": "Hello"}
        """
      Then the status is 404
      And the providers got 0 requests

      Examples:
        | path                       |
        | /v1/completions            |
        | /v1/audio/speech           |
        | /v1/messages/batches       |
        | /v1/chat/completions/extra |

    Example: A known path with another method
      When the caller gets "/v1/responses"
      Then the status is 404
      And the providers got 0 requests

  Rule: The list of models holds what can be called

    Example: A model with no provider is left out
      When the caller gets "/v1/models"
      Then the reply has:
        | object    | "list"                                                                     |
        | data.*.id | ["atlas", "sonata", "vector", "painter", "scribe", "auto", "tier:default"] |
      And the providers got 0 requests
