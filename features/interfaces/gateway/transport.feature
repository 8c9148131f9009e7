@interface
Feature: Headers, compressed bodies and WebSockets

  Background:
    Given a gateway in front of scripted providers
    And the policy says:
      """
      models:
        atlas: { provider: main, id: atlas-2026, price: { input: 10, output: 100 } }
        sonata: { provider: claude, price: { input: 10, output: 100 } }
      """

  Rule: Headers that clients and providers need cross the gateway, and credentials do not

    Scenario Outline: The header <name> goes on
      Given requests have the header "<name>" set to "as-given"
      When the agent sends a messages request to "sonata"
      Then the request to "claude" has:
        | headers.<name> | "as-given" |

      Examples:
        | name                |
        | anthropic-next-year |
        | traceparent         |

    Scenario Outline: The header <name> stays behind
      Given requests have the header "<name>" set to "private"
      When the agent sends a messages request to "sonata"
      Then the request to "claude" has:
        | headers.<name> | absent |

      Examples:
        | name                   |
        | anthropic-api-key      |
        | anthropic-workspace-id |
        | api-key                |

    Example: The provider's advice comes back, and its account does not
      Given "claude" will reply with "status: 529, headers: { x-should-retry: 'true', anthropic-news: good, anthropic-organization-id: ours }"
      When the agent sends a messages request to "sonata"
      Then the reply's headers have:
        | x-should-retry            | "true" |
        | anthropic-news            | "good" |
        | anthropic-organization-id | absent |

    Example: Azure's key header, on both sides
      Given the policy says:
        """
        providers: { main: { api_key_header: api-key, headers: { X-Title: claims } } }
        """
      And requests have the header "api-key" set to "<ann>"
      And requests have no header "authorization"
      When the agent sends a chat request to "atlas"
      Then the request to "main" has:
        | headers.api-key       | "main-secret" |
        | headers.x-title       | "claims"      |
        | headers.authorization | absent        |
      And the request to "main" does not contain "<ann>"

  Rule: A compressed body must be in the encoding that it names

    Scenario Outline: A body that is not in <encoding>
      Given requests have the header "content-encoding" set to "<encoding>"
      When the agent sends a chat request to "atlas"
      Then the request is refused with 400 "invalid_request"
      And the reply contains "content-encoding"

      Examples:
        | encoding |
        | gzip     |
        | morse    |

  Rule: What cannot be metered is turned away

    Example: A WebSocket is turned away with the status that makes Codex post instead
      Given requests have the header "user-agent" set to "codex_exec/0.177.3"
      And requests have the header "connection" set to "Upgrade"
      And requests have the header "upgrade" set to "websocket"
      When the caller gets "/v1/responses"
      Then the status is 426
