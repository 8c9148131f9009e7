@interface
Feature: Keys at the door
  The gateway can spend the team's money, so it must know who is calling.
  Its callers and its providers never see each other's keys.

  Background:
    Given a gateway in front of scripted providers
    And the policy says:
      """
      models:
        atlas: { provider: main }
        wren: { provider: spare }
        sonata: { provider: claude }
      """

  Rule: Every route but the liveness check needs a key

    Scenario Outline: A <api> request with none
      Given requests have no header "authorization"
      When the agent sends a <api> request to "<model>"
      Then the request is refused with 401 "invalid_key"
      And the providers got 0 requests

      Examples:
        | api           | model  |
        | chat          | atlas  |
        | responses     | atlas  |
        | messages      | sonata |
        | embeddings    | atlas  |
        | image         | atlas  |
        | transcription | atlas  |

    Scenario Outline: <path> with none
      Given requests have no header "authorization"
      When the caller gets "<path>"
      Then the status is <status>

      Examples:
        | path       | status |
        | /healthz   | 200    |
        | /v1/models | 401    |
        | /metrics   | 401    |

    Example: An RPC with none
      Given requests have no header "authorization"
      When the caller calls plan.list
      Then the status is 401

    Example: A key that is nearly right
      Given requests have the header "authorization" set to "Bearer <ann>Q"
      When the agent sends a chat request to "atlas"
      Then the request is refused with 401 "invalid_key"
      And the providers got 0 requests

    Example: A key that worked until it was revoked
      Given the agent has sent a chat request to "atlas"
      And an operator has called key.revoke with "name: ann"
      When the agent sends the same request again
      Then the request is refused with 401 "invalid_key"
      And "main" got 1 request

  Rule: A key reaches what its role allows

    Scenario Outline: An <role> calls a model
      Given the caller has a new <role> key "kim"
      When the agent sends a chat request to "atlas"
      Then the status is <status>

      Examples:
        | role     | status |
        | observer | 403    |
        | agent    | 200    |
        | operator | 200    |

    Scenario Outline: An <role> reads the metrics
      Given the caller has a new <role> key "kim"
      When the caller gets "/metrics"
      Then the status is <status>

      Examples:
        | role     | status |
        | observer | 403    |
        | agent    | 403    |
        | operator | 200    |

    Example: An observer makes an RPC
      Given the caller has a new observer key "kim"
      When the caller calls plan.list
      Then the status is 403

  Rule: A provider gets its own key from the environment, and never the caller's

    Example: OpenAI's way
      Given requests have the header "x-api-key" set to "<ann>"
      And requests have no header "authorization"
      When the agent sends a chat request to "atlas"
      Then the request to "main" has:
        | headers.authorization | "Bearer main-secret" |
      And the request to "main" does not contain "<ann>"
      And the request to "main" has:
        | headers.x-holdpoint-plan | absent |

    Example: Anthropic's way
      When the agent sends a messages request to "sonata"
      Then the request to "claude" has:
        | headers.x-api-key | "claude-secret" |
      And the request to "claude" does not contain "<ann>"

    Example: A provider with no key
      When the agent sends a chat request to "wren"
      Then the request to "spare" has:
        | headers.authorization | absent |

    Example: The provider repeats its key in an error
      Given "main" will reply with "status: 401", sending:
        """
        { "error": { "message": "Incorrect API key provided: main-secret" } }
        """
      When the agent sends a chat request to "atlas"
      Then the reply contains "Incorrect API key provided"
      And the reply does not contain "main-secret"

  Rule: Only the policy says where a request goes

    Example: The request names another address
      Given requests have the header "host" set to "<spare_host>"
      And requests have the header "x-forwarded-host" set to "<spare_host>"
      When the agent sends a chat request to "atlas" with "base_url: '<spare>', api_base: '<spare>'"
      Then "main" got 1 request
      And "spare" got 0 requests

    Example: The provider redirects
      Given "main" will reply with "status: 307, headers: { location: '<spare>/chat/completions' }"
      When the agent sends a chat request to "atlas"
      Then "spare" got 0 requests
      And the reply's headers have:
        | location | absent |
