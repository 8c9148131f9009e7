@interface
Feature: What an interrupted call costs
  People press Esc all day, and the provider stops when they do. The charge is the input, the output that was
  seen at a token a byte, and 200 tokens a second for hidden reasoning. Here 10,000 tokens cost $1.00, in or out.

  Background:
    Given a gateway in front of scripted providers
    And the policy says:
      """
      models:
        atlas: { provider: main, price: { input: 0, output: 100 } }
        reader: { provider: main, price: { input: 100, output: 0 } }
        sonata: { provider: claude, price: { input: 100, output: 100, cache_read: 10 } }
      """

  Rule: A stream that is left is charged for what it had done, and never above its hold

    Background:
      Given "claude" will reply with "pause: end", sending:
        """
        data: {"type":"message_start","message":{"usage":{"input_tokens":10,"cache_read_input_tokens":100,"output_tokens":1}}}

        data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"Hello"}}
        """

    Scenario Outline: The person leaves after <time>
      Given the agent starts a streamed messages request to "sonata" with "max_tokens: 10000"
      And the reply soon contains "Hello"
      And <time> pass
      When the agent hangs up
      Then the plan holds $0.00
      And the plan has spent <charge>
      And the latest charge is marked as estimated

      Examples:
        | time       | charge  |
        | 0 seconds  | $0.0025 |
        | 10 seconds | $0.2025 |

    Example: A long silence is charged the hold and no more
      Given the agent starts a streamed messages request to "sonata" with "max_tokens: 10000"
      And the reply soon contains "Hello"
      And 2 minutes pass
      When the agent hangs up
      Then the plan holds $0.00
      And the latest audit entry records:
        | held      | 1.0082 |
        | cost      | 1.0082 |
        | estimated | true   |

    Example: A model that does not reason gets no allowance
      Given the policy says:
        """
        models: { sonata: { reasoning: false } }
        """
      And the agent starts a streamed messages request to "sonata" with "max_tokens: 10000"
      And the reply soon contains "Hello"
      And 10 seconds pass
      When the agent hangs up
      Then the plan holds $0.00
      And the plan has spent $0.0025

    Example: A provider that goes on generating is charged the hold
      Given the policy says:
        """
        providers: { claude: { stops_on_hang_up: false } }
        """
      And the agent starts a streamed messages request to "sonata" with "max_tokens: 10000"
      And the reply soon contains "Hello"
      When the agent hangs up
      Then the plan holds $0.00
      And the latest audit entry records:
        | held      | 1.0082 |
        | cost      | 1.0082 |
        | estimated | true   |

    Example: A replay gives the same estimate
      Given the agent starts a streamed messages request to "sonata" with "max_tokens: 10000"
      And the reply soon contains "Hello"
      And the agent hangs up
      And the plan holds $0.00
      When the traffic is replayed
      Then the cost would go from $0.0025 to $0.0025

  Rule: A call that is left before its whole reply is charged for the time that it ran, and never above its hold

    Scenario Outline: The caller gives up after <time> on a model that <thinks>
      Given the policy says:
        """
        models: { atlas: { max_output_tokens: 10000, reasoning: <reasoning> } }
        """
      And "main" will reply with "pause: start"
      And the agent starts a chat request to "atlas"
      And <time> pass
      When the agent hangs up
      Then the plan holds $0.00
      And the plan has spent <charge>
      And the latest charge is marked as estimated

      Examples:
        | time      | thinks          | reasoning | charge |
        | 2 seconds | reasons         | true      | $0.04  |
        | 2 seconds | does not reason | false     | $0.04  |
        | 2 minutes | reasons         | true      | $1.00  |

    Example: The caller gives up when half of the reply has reached Holdpoint
      Given "main" will reply with "pause: middle"
      And the agent starts a chat request to "atlas" with "max_tokens: 10000"
      And 2 seconds pass
      When the agent hangs up
      Then the plan holds $0.00
      And the plan has spent $0.04

    Example: Each model that the request names is taken to have run
      Given the policy says:
        """
        models: { sage: { provider: main, price: { input: 0, output: 200 } } }
        """
      And "main" will reply with "pause: start"
      And the agent starts a chat request to "atlas" with "max_tokens: 10000, models: [sage]"
      And 2 seconds pass
      When the agent hangs up
      Then the plan holds $0.00
      And the plan has spent $0.12

  Rule: Input that the request does not show is charged at 5,000 tokens a second, and never above its hold

    Scenario Outline: The caller gives up after <time> on a request with <what>
      Given the policy says:
        """
        models: { reader: { context_tokens: 100000, max_output_tokens: 100 } }
        """
      And "main" will reply with "pause: start"
      And the agent starts a responses request to "reader" with "<fields>"
      And the plan holds $10.00
      And <time> pass
      When the agent hangs up
      Then the plan holds $0.00
      And the plan has spent <charge>
      And the latest charge is marked as estimated

      Examples:
        | time      | what              | fields                         | charge  |
        | 0 seconds | an earlier reply  | previous_response_id: resp_1   | $0.0077 |
        | 2 seconds | an earlier reply  | previous_response_id: resp_1   | $1.0077 |
        | 2 minutes | an earlier reply  | previous_response_id: resp_1   | $10.00  |
        | 2 seconds | agents of its own | multi_agent: { enabled: true } | $1.0085 |

  Rule: A stream that breaks is charged in the same way

    Scenario Outline: Ten bytes of <what> were seen
      Given "main" will reply, sending:
        """
        data: <event>
        """
      When the agent sends a streamed <api> request to "atlas"
      Then the plan has spent $0.001
      And the latest charge is marked as estimated

      Examples:
        | what      | api       | event                                                                            |
        | text      | chat      | {"choices":[{"delta":{"role":"assistant","content":"Grüße 12"}}]}                |
        | arguments | chat      | {"choices":[{"delta":{"tool_calls":[{"function":{"arguments":"0123456789"}}]}}]} |
        | text      | responses | {"type":"response.output_text.delta","delta":"0123456789"}                       |

    Example: Input that was never reported is charged its bound
      Given "main" will reply with "cut: middle"
      When the agent sends a streamed chat request to "reader" with "max_tokens: 10"
      Then the latest audit entry records:
        | held      | 0.0082 |
        | cost      | 0.0082 |
        | estimated | true   |
