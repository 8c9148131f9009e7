@interface
Feature: Tool calls in a reply
  A client runs whatever tool call it is handed, so the gateway checks each one before handing it over.

  Background:
    Given a gateway in front of scripted providers
    And the policy says:
      """
      models:
        atlas: { provider: main, price: { input: 10, output: 100 } }
        sonata: { provider: claude, price: { input: 10, output: 100 } }
      """

  Rule: Tool calls count against the plan's limits

    Background:
      Given a plan "monday" with these guardrails:
        | max_tool_calls | 2 |
        | max_repeats    | 1 |
      And the agent works on the plan "monday"

    Scenario Outline: Two in a <request> are within the limit
      Given "<provider>" will reply with "tools: [{ name: search, arguments: {} }, { name: browse, arguments: {} }]"
      When the agent sends a <request> to "<model>"
      Then the reply comes from "<model>"
      And the reply contains "browse"
      And the plan has used 2 tool calls

      Examples:
        | request                    | model  | provider |
        | chat request               | atlas  | main     |
        | responses request          | atlas  | main     |
        | messages request           | sonata | claude   |
        | streamed chat request      | atlas  | main     |
        | streamed responses request | atlas  | main     |
        | streamed messages request  | sonata | claude   |

    Example: A third is kept from the client, though its reply is paid for
      Given the caller has called tool.check with "plan: monday, calls: [{ name: first }, { name: second }]"
      And "main" will reply with "tools: [{ name: browse, arguments: { page: 1 } }]"
      When the agent sends a chat request to "atlas"
      Then the request is refused with 403 "tool_call_limit"
      And the plan has spent $0.02

    Example: A third in a stream
      Given the caller has called tool.check with "plan: monday, calls: [{ name: first }, { name: second }]"
      And "main" will reply with "tools: [{ name: browse, arguments: { page: kittens } }]"
      When the agent sends a streamed chat request to "atlas"
      Then the stream ends in the error "tool_call_limit", with no finish
      And the reply does not contain '"tool_calls"'

    Example: The same call comes twice running
      Given "main" will reply with "tools: [{ name: search, arguments: { query: cats, page: 1 } }]"
      And "main" will reply with "tools: [{ name: search, arguments: { page: 1, query: cats } }]"
      And the agent has sent a chat request to "atlas"
      When the agent sends the same request again
      Then the request is refused with 403 "repeat_limit"

  Rule: Under tool rules, a stream's tool calls wait until they are whole and checked

    Background:
      Given "main" will reply with "packetBytes: 11", sending:
        """
        data: {"choices":[{"index":0,"delta":{"role":"assistant","content":"One moment."}}]}

        data: {"choices":[{"index":0,"delta":{"tool_calls":[{"index":0,"id":"call_a","function":{"name":"search","arguments":"{\"query\":"}}]}}]}

        data: {"choices":[{"index":0,"delta":{"tool_calls":[{"index":1,"id":"call_b","function":{"name":"refund","arguments":"{\"amount\":"}}]}}]}

        data: {"choices":[{"index":0,"delta":{"tool_calls":[{"index":0,"function":{"arguments":"\"cats\"}"}}]}}]}

        data: {"choices":[{"index":0,"delta":{"tool_calls":[{"index":1,"function":{"arguments":"40}"}}]}}]}

        data: {"choices":[{"index":0,"delta":{},"finish_reason":"tool_calls"}]}

        data: [DONE]
        """

    Example: Two interleave, and one needs confirmation
      Given a plan with these guardrails:
        | required_confirmations | refund |
      When the agent sends a streamed chat request to "atlas"
      Then the stream's text is exactly:
        """
        One moment.
        """
      And the stream ends in the error "confirmation_required", with no finish
      And the reply does not contain "call_a"
      And the reply does not contain "call_b"
      And the approvals are:
        | action | arguments  | status  |
        | refund | amount: 40 | pending |

    Example: Two interleave, and neither does
      Given a plan with these guardrails:
        | required_confirmations | deploy |
      When the agent sends a streamed chat request to "atlas"
      Then the reply contains "call_a"
      And the reply contains "call_b"
      And the stream has:
        | -1 | "[DONE]" |

  Rule: With no tool rules, they do not wait

    Example: The provider pauses in the middle of a tool call
      Given "main" will reply with "text: '', tools: [{ name: search, arguments: { query: all about cats and their many habits } }], pause: middle"
      When the agent starts a streamed chat request to "atlas"
      Then the reply soon contains "search"
