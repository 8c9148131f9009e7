@interface
Feature: When a provider fails
  A call that did no work costs nothing. One that may have done some is charged as if it had.

  Background:
    Given a gateway in front of scripted providers
    And the policy says:
      """
      models:
        atlas: { provider: main, price: { input: 0, output: 100 } }
      """

  Rule: A provider's own error passes through with its status, and releases the hold

    Scenario Outline: It answers a <request> with <status>
      Given "main" will reply with "status: <status>", sending:
        """
        { "error": { "message": "Not today.", "code": "their_own" } }
        """
      When the agent sends a <request> to "atlas" with "max_tokens: 10000"
      Then the status is <status>
      And the reply is exactly:
        """
        { "error": { "message": "Not today.", "code": "their_own" } }
        """
      And the plan has spent $0.00
      And the plan holds $0.00

      Examples:
        | request               | status |
        | chat request          | 400    |
        | chat request          | 429    |
        | chat request          | 500    |
        | streamed chat request | 503    |

  Rule: A provider that gives no usable answer is unavailable

    Example: It was never reached, so nothing is charged
      Given "main" refuses connections
      When the agent sends a chat request to "atlas" with "max_tokens: 10000"
      Then the request is refused with 502 "provider_unavailable"
      And the plan has spent $0.00
      And the plan holds $0.00

    Scenario Outline: It <fails>, so the hold is charged
      Given "main" will reply with "<reply>"
      When the agent sends a chat request to "atlas" with "max_tokens: 10000"
      Then the request is refused with 502 "provider_unavailable"
      And the plan has spent $1.00
      And the latest charge is marked as estimated

      Examples:
        | fails                   | reply               |
        | hangs up at once        | cut: start          |
        | hangs up half way       | cut: middle         |
        | answers with plain text | raw: Back in a tick |

    Example: It takes too long, so the hold is charged
      Given the policy says:
        """
        providers: { main: { timeout_seconds: 1 } }
        """
      And "main" will reply with "pause: start"
      When the agent sends a chat request to "atlas" with "max_tokens: 10000"
      Then the request is refused with 502 "provider_unavailable"
      And the plan has spent $1.00
      And the latest charge is marked as estimated

  Rule: A client library's retry of a failed call is not a new step

    Background:
      Given a plan that may take 1 step

    Scenario Outline: The retry count is <count> after a failure
      Given "main" will reply with "status: 500"
      And the agent sends a chat request to "atlas"
      And the status is 500
      And requests have the header "x-stainless-retry-count" set to "<count>"
      When the agent sends the same request again
      Then the status is <status>
      And the plan has taken 1 step

      Examples:
        | count | status |
        | 1     | 200    |
        | 0     | 200    |

    Example: Nothing had failed
      Given the agent has sent a chat request to "atlas"
      And requests have the header "x-stainless-retry-count" set to "1"
      When the agent sends the same request again
      Then the request is refused with 403 "step_limit"
      And "main" got 1 request
