@interface
Feature: What the gateway holds for a request
  The hold is the most that a request could cost, read from the request itself.
  Here 10,000 tokens out cost $1.00, and only "reader" charges for input.

  Background:
    Given a gateway in front of scripted providers
    And the policy says:
      """
      models:
        atlas: { provider: main, max_output_tokens: 50000, price: { input: 0, output: 100 } }
        sonata: { provider: claude, max_output_tokens: 50000, price: { input: 0, output: 100 } }
        reader: { provider: main, context_tokens: 100000, price: { input: 10, output: 0 } }
      """
    And a plan that may spend $3.00

  Rule: The hold is the input, plus the output limit for each choice

    Scenario Outline: A <api> request with <fields>
      Given "<provider>" will reply with "pause: start"
      When the agent starts a <api> request to "<model>" with "<fields>"
      Then the plan holds <held>

      Examples:
        | api       | model  | provider | fields                       | held  |
        | chat      | atlas  | main     | max_tokens: 10000            | $1.00 |
        | chat      | atlas  | main     | max_completion_tokens: 20000 | $2.00 |
        | chat      | atlas  | main     | max_tokens: 10000, n: 3      | $3.00 |
        | responses | atlas  | main     | max_output_tokens: 10000     | $1.00 |
        | messages  | sonata | claude   | max_tokens: 10000            | $1.00 |

    Example: A short prompt holds a little
      Given "main" will reply with "pause: start"
      When the agent starts a responses request to "reader"
      Then the plan holds $0.00069

    Example: The hold gives way to the true cost
      Given "main" will reply with "pause: start, usage: { input: 5, output: 200 }"
      And the agent starts a chat request to "atlas" with "max_tokens: 10000"
      When the open request runs to its end
      Then the plan has spent $0.02
      And the plan holds $0.00

    Example: A reply with no usage is charged the hold
      Given "main" will reply with "usage: null"
      When the agent sends a chat request to "atlas" with "max_tokens: 10000"
      Then the reply's headers have:
        | x-holdpoint-cost | "1.00" |
      And the plan has spent $1.00
      And the latest charge is marked as estimated

  Rule: Input that the gateway cannot see is held as the model's whole window

    Scenario Outline: The request has <what>
      Given "main" will reply with "pause: start"
      When the agent starts a responses request to "reader" with "<fields>"
      Then the plan holds $1.00

      Examples:
        | what                | fields                                                                    |
        | an earlier response | previous_response_id: resp_1                                              |
        | a conversation      | conversation: conv_1                                                      |
        | a hosted tool       | tools: [{ type: web_search }]                                             |
        | an attached file    | input: [{ role: user, content: [{ type: input_file, file_id: file_1 }] }] |

  Rule: A caller's own output limit is never lowered

    Example: It fits to the token
      When the agent sends a chat request to "atlas" with "max_tokens: 30000"
      Then the request to "main" has:
        | body.max_tokens            | 30000  |
        | body.max_completion_tokens | absent |
      And the reply's headers have:
        | x-holdpoint-max-output-tokens | absent |

    Example: It is a token too many
      When the agent sends a chat request to "atlas" with "max_tokens: 30001"
      Then the request is refused with 402 "budget_exhausted"
      And the providers got 0 requests
      And the plan has spent $0.00

  Rule: A request with no output limit is sent with the one that fits, and the reply says so

    Scenario Outline: A <request> with "<fields>"
      When the agent sends a <request> to "atlas" with "<fields>"
      Then the reply's headers have:
        | x-holdpoint-max-output-tokens | "<limit>" |
      And the request to "main" has:
        | body.<field> | <limit> |

      Examples:
        | request               | fields                      | field                 | limit |
        | chat request          |                             | max_completion_tokens | 30000 |
        | chat request          | max_completion_tokens: null | max_completion_tokens | 30000 |
        | chat request          | n: 2                        | max_completion_tokens | 15000 |
        | streamed chat request |                             | max_completion_tokens | 30000 |
        | responses request     |                             | max_output_tokens     | 30000 |

    Example: The model's maximum fits, so nothing is added
      Given a plan that may spend $5.00
      When the agent sends a chat request to "atlas"
      Then the request to "main" has:
        | body.max_tokens            | absent |
        | body.max_completion_tokens | absent |
      And the reply's headers have:
        | x-holdpoint-max-output-tokens | absent |
