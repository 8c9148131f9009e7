@interface
Feature: Falling back
  A tier names other models for when its own is down.
  An outage is no reason to break a rule, so each attempt is admitted afresh.

  Background:
    Given a gateway in front of scripted providers
    And the policy says:
      """
      models:
        atlas: { provider: main, vision: true, tool_calling: true, price: { input: 0, output: 100 } }
        sage: { provider: spare, tool_calling: false, price: { input: 0, output: 300 } }
        wren: { provider: spare, tool_calling: true, price: { input: 0, output: 10 } }
      routing:
        tiers:
          default: { model: atlas, fallbacks: [sage, wren] }
      """

  Rule: A tier's call moves on when the provider is busy, broken or out of reach

    Scenario Outline: The provider answers a <request> with <status>
      Given a plan that may take 1 step
      And "main" will reply with "status: <status>"
      When the agent sends a <request> to "auto"
      Then the reply comes from "sage"
      And the request to "spare" has:
        | body.model | "sage" |
      And the plan has spent $0.03
      And the plan has taken 1 step

      Examples:
        | request               | status |
        | chat request          | 429    |
        | chat request          | 500    |
        | streamed chat request | 503    |

    Example: The connection is refused
      Given "main" refuses connections
      When the agent sends a chat request to "auto"
      Then the reply comes from "sage"

    Example: The first byte is late, and both attempts are charged
      Given the policy says:
        """
        providers: { main: { timeout_seconds: 1 } }
        """
      And "main" will reply with "pause: start"
      When the agent sends a chat request to "auto" with "max_tokens: 10000"
      Then the reply comes from "sage"
      And the plan has spent $1.03

    Example: The first fallback fails too
      Given a plan that may take 1 step
      And "main" will reply with "status: 500"
      And "spare" will reply with "status: 500"
      When the agent sends a chat request to "auto"
      Then the reply comes from "wren"

  Rule: Only an active tier falls back, and only for a provider's fault before the reply begins

    Example: The request itself is at fault
      Given "main" will reply with "status: 400"
      When the agent sends a chat request to "auto"
      Then the status is 400
      And "spare" got 0 requests

    Example: The model was named outright
      Given "main" will reply with "status: 500"
      When the agent sends a chat request to "atlas"
      Then the status is 500
      And "spare" got 0 requests

    Example: The tier is in shadow mode
      Given the policy says:
        """
        routing: { mode: shadow, default_model: atlas }
        """
      And "main" will reply with "status: 500"
      When the agent sends a chat request to "auto"
      Then the status is 500
      And "spare" got 0 requests

    Example: The stream had begun
      Given "main" will reply with "cut: middle"
      When the agent sends a streamed chat request to "auto"
      Then the stream ends in the error "provider_unavailable", with no finish
      And "spare" got 0 requests

  Rule: A fallback that would be refused is skipped

    Background:
      Given "main" will reply with "status: 503", sending:
        """
        { "error": { "message": "Atlas is resting." } }
        """

    Example: It lacks a capability
      When the agent sends a chat request to "auto" with "tools: [{ type: function, function: { name: search } }]"
      Then the reply comes from "wren"

    Example: It could cost $3.00
      Given a plan that may spend $2.00
      When the agent sends a chat request to "auto" with "max_tokens: 10000"
      Then the reply comes from "wren"

    Example: It needs consent
      Given the policy says:
        """
        guards: { cost: { output_above: 200 } }
        """
      When the agent sends a chat request to "auto"
      Then the reply comes from "wren"
      And the approvals are:
        | status |

    Example: None is left, so the caller gets the first provider's error
      Given a plan that may spend $2.00
      And "spare" will reply with "status: 500"
      When the agent sends a chat request to "auto" with "max_tokens: 10000"
      Then the status is 503
      And the reply contains "Atlas is resting."
      And "spare" got 1 request
      And the plan has spent $0.00
      And the plan holds $0.00

  Rule: A provider that says when to come back is left alone until then

    Background:
      Given "main" will reply with "status: 429, headers: { retry-after: '30' }"

    Scenario Outline: The next call is <seconds> seconds later
      Given the agent has sent a chat request to "auto"
      And <seconds> seconds pass
      When the agent sends the same request again
      Then the reply comes from "<model>"

      Examples:
        | seconds | model |
        | 29      | sage  |
        | 31      | atlas |

    Example: No fallback can serve the next call
      Given the agent has sent a chat request to "auto"
      When the agent sends a chat request to "auto" with "messages: [{ role: user, content: [{ type: image_url, image_url: { url: 'data:image/png;base64,AA' } }] }]"
      Then the reply comes from "atlas"

    Example: No fallback is left, so the caller is told
      Given "spare" refuses connections
      When the agent sends a chat request to "auto"
      Then the status is 429
      And the reply's headers have:
        | retry-after | "30" |
