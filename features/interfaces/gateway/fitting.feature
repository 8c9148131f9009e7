@interface
Feature: A lowered output limit on the wire
  The provider gets a request that it will take, and the caller is told. Here 10,000 tokens out cost $1.00.

  Background:
    Given a gateway in front of scripted providers
    And the policy says:
      """
      models:
        atlas: { provider: main, price: { input: 0, output: 100 } }
        sonata: { provider: claude, price: { input: 0, output: 100 } }
      holds: { fit_output: true }
      """
    And a plan that may spend $3.00

  Rule: The limit is lowered under the key that the caller used

    Scenario Outline: A <request> with <key>
      When the agent sends a <request> to "<model>" with "<key>: 128000"
      Then the reply's headers have:
        | x-holdpoint-max-output-tokens | "15000" |
      And the request to "<provider>" has:
        | body.<key>   | 15000  |
        | body.<other> | absent |

      Examples:
        | request                   | model  | provider | key                   | other                 |
        | chat request              | atlas  | main     | max_tokens            | max_completion_tokens |
        | chat request              | atlas  | main     | max_completion_tokens | max_tokens            |
        | responses request         | atlas  | main     | max_output_tokens     | max_tokens            |
        | streamed messages request | sonata | claude   | max_tokens            | max_output_tokens     |

  Rule: A thinking budget stays below the limit, and at 1,024 or more

    Scenario Outline: A budget of <asked> with <left> left
      Given a plan that may spend <left>
      When the agent sends a messages request to "sonata" with "max_tokens: 128000, thinking: { type: enabled, budget_tokens: <asked> }"
      Then the request to "claude" has:
        | body.max_tokens | <limit>                                        |
        | body.thinking   | { "type": "enabled", "budget_tokens": <sent> } |

      Examples:
        | left    | asked  | limit | sent  |
        | $3.00   | 14999  | 15000 | 14999 |
        | $3.00   | 15000  | 15000 | 8192  |
        | $0.1025 | 127999 | 1025  | 1024  |

    Example: There is no room for the least budget
      Given a plan that may spend $0.1024
      When the agent sends a messages request to "sonata" with "max_tokens: 128000, thinking: { type: enabled, budget_tokens: 2000 }"
      Then the request is refused with 402 "budget_exhausted"
      And the providers got 0 requests

  Rule: Input is held at a cache-write rate only if the request can incur it

    Scenario Outline: A <api> request with <what>
      Given the policy says:
        """
        models:
          atlas: { context_tokens: 50, price: { input: 100, output: 0, cache_write: 125, cache_write_1h: 200 } }
          sonata: { context_tokens: 50, price: { input: 100, output: 0, cache_write: 125, cache_write_1h: 200 } }
        """
      And "<provider>" will reply with "pause: start"
      When the agent starts a <api> request to "<model>" with "<fields>"
      Then the plan holds <held>

      Examples:
        | api      | model  | provider | what             | fields                                                                          | held     |
        | messages | sonata | claude   | no cache mark    |                                                                                 | $0.005   |
        | messages | sonata | claude   | a cache mark     | cache_control: { type: ephemeral }                                              | $0.00625 |
        | messages | sonata | claude   | a one-hour mark  | system: [{ type: text, text: Hi, cache_control: { type: ephemeral, ttl: 1h } }] | $0.01    |
        | chat     | atlas  | main     | implicit caching | max_tokens: 1                                                                   | $0.00625 |
