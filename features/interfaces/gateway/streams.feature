@interface
Feature: Streams
  A person is reading as the words arrive, so nothing waits that need not.
  However a stream ends, the plan is charged and the client is told the truth.

  Background:
    Given a gateway in front of scripted providers
    And the policy says:
      """
      models:
        atlas: { provider: main, price: { input: 0, output: 100 } }
        sonata: { provider: claude, price: { input: 0, output: 100 } }
      """

  Rule: A stream passes as it arrives, and is charged by the time that it ends

    Scenario Outline: A <api> stream begins before the provider is done
      Given "<provider>" will reply with "pause: middle"
      When the agent starts a streamed <api> request to "<model>"
      Then the reply soon contains "data:"
      And the reply comes from "<model>"
      And the reply's headers have:
        | content-type       | /^text/event-stream/ |
        | x-holdpoint-source | "explicit"           |
        | x-holdpoint-cost   | absent               |

      Examples:
        | api       | model  | provider |
        | chat      | atlas  | main     |
        | responses | atlas  | main     |
        | messages  | sonata | claude   |

    Scenario Outline: A <api> stream arrives a byte at a time
      Given "<provider>" will reply with "text: Grüße 世界 🎉, packetBytes: 1, usage: { input: 5, output: 300 }"
      When the agent sends a streamed <api> request to "<model>"
      Then the stream's text is exactly:
        """
        Grüße 世界 🎉
        """
      And the stream has:
        | <last> | "<finish>" |
      And the plan has spent $0.03
      And the plan holds $0.00

      Examples:
        | api       | model  | provider | last    | finish             |
        | chat      | atlas  | main     | -1      | [DONE]             |
        | responses | atlas  | main     | -1.type | response.completed |
        | messages  | sonata | claude   | -1.type | message_stop       |

    Example: Unknown events and large integers pass
      Given "claude" will reply with "packetBytes: 7", sending:
        """
        event: novelty
        data: {"type": "novelty", "n": 12345678901234567890}

        event: message_stop
        data: {"type": "message_stop"}
        """
      When the agent sends a streamed messages request to "sonata"
      Then the reply is exactly:
        """
        event: novelty
        data: {"type": "novelty", "n": 12345678901234567890}

        event: message_stop
        data: {"type": "message_stop"}
        """

  Rule: Usage is always collected, but its chunk reaches only a client that asked for it

    Scenario Outline: The request has "<fields>"
      When the agent sends a streamed chat request to "atlas" with "<fields>"
      Then the request to "main" has:
        | body.stream_options | <sent> |
      And the stream has:
        | *.usage.completion_tokens | <usage>   |
        | -2.choices.length         | <choices> |
      And the plan has spent $0.01

      Examples:
        | fields                                   | sent                                | usage | choices |
        |                                          | { "include_usage": true }           | []    | 1       |
        | stream_options: { include_usage: false } | { "include_usage": true }           | []    | 1       |
        | stream_options: { new: 1 }               | { "include_usage": true, "new": 1 } | []    | 1       |
        | stream_options: { include_usage: true }  | { "include_usage": true }           | [100] | 0       |

    Example: A provider that reports none is charged the hold
      Given "main" will reply with "usage: null"
      When the agent sends a streamed chat request to "atlas" with "max_tokens: 10000"
      Then the stream has:
        | -1 | "[DONE]" |
      And the plan has spent $1.00
      And the latest charge is marked as estimated

  Rule: A client that hangs up cancels the provider's call, and is charged an estimate

    Scenario Outline: It leaves at the <moment> of a <request>
      Given "main" will reply with "pause: <moment>"
      And the agent starts a <request> to "atlas" with "max_tokens: 10000"
      When the agent hangs up
      Then the request to "main" soon has:
        | cancelled | true |
      And the plan holds $0.00
      And the plan has spent <charge>
      And the latest charge is marked as estimated

      Examples:
        | request               | moment | charge |
        | chat request          | start  | $0.00  |
        | streamed chat request | start  | $0.00  |

  Rule: A stream that breaks ends in an error event, never in an invented finish

    Scenario Outline: The provider drops a <api> stream
      Given "<provider>" will reply with "cut: middle"
      When the agent sends a streamed <api> request to "<model>" with "<limit>: 10000"
      Then the stream ends in the error "provider_unavailable", with no finish
      And the plan holds $0.00
      And the latest charge is marked as estimated

      Examples:
        | api       | model  | provider | limit             |
        | chat      | atlas  | main     | max_tokens        |
        | responses | atlas  | main     | max_output_tokens |
        | messages  | sonata | claude   | max_tokens        |

    Example: The provider closes in good order, but too early
      Given "main" will reply, sending:
        """
        data: {"choices": [{"index": 0, "delta": {"content": "Hel"}, "finish_reason": null}]}
        """
      When the agent sends a streamed chat request to "atlas"
      Then the stream's text is exactly:
        """
        Hel
        """
      And the stream ends in the error "provider_unavailable", with no finish

    Example: The provider falls silent
      Given the policy says:
        """
        providers: { main: { timeout_seconds: 2 } }
        """
      And "main" will reply with "pause: middle"
      When the agent sends a streamed chat request to "atlas"
      Then the stream ends in the error "provider_unavailable", with no finish
      And the request to "main" soon has:
        | cancelled | true |
