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
      Then "claude" got the header "<name>" set to "as-given"

      Examples:
        | name                |
        | anthropic-next-year |
        | traceparent         |

    Scenario Outline: The header <name> stays behind
      Given requests have the header "<name>" set to "private"
      When the agent sends a messages request to "sonata"
      Then "claude" got no header "<name>"

      Examples:
        | name                   |
        | anthropic-api-key      |
        | anthropic-workspace-id |
        | api-key                |

    Example: The provider's advice comes back, and its account does not
      Given "claude" will reply with "status: 529, headers: { x-should-retry: 'true', anthropic-news: good, anthropic-organization-id: ours }"
      When the agent sends a messages request to "sonata"
      Then the reply header "x-should-retry" is "true"
      And the reply header "anthropic-news" is "good"
      And the reply has no header "anthropic-organization-id"

    Example: Azure's key header, on both sides
      Given the policy says:
        """
        providers: { main: { api_key_header: api-key, headers: { X-Title: claims } } }
        """
      And the caller sends its key as Azure's api-key
      When the agent sends a chat request to "atlas"
      Then "main" got the header "api-key" set to "main-secret"
      And "main" got the header "x-title" set to "claims"
      And "main" got no header "authorization"
      And "main" never saw the caller's key

  Rule: A compressed body is read, within the size limit

    Scenario Outline: A body of <size> MiB in <encoding>
      When the agent packs a chat request to "atlas" with <encoding>, <size> MiB long
      Then the status is <status>

      Examples:
        | encoding | size | status |
        | gzip     | 0    | 200    |
        | deflate  | 0    | 200    |
        | br       | 0    | 200    |
        | gzip     | 33   | 413    |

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
      Given the client is "Codex"
      And requests have the header "connection" set to "Upgrade"
      And requests have the header "upgrade" set to "websocket"
      When the caller gets "/v1/responses"
      Then the status is 426
