@interface
Feature: A refusal reaches the person at a coding agent
  Each of these agents hides or retries some form of error, so each gets the form that it shows once.
  `npm run test:clients` checks these forms against the agents themselves.

  Background:
    Given a gateway in front of scripted providers
    And the policy says:
      """
      models:
        atlas: { provider: main, id: atlas-2026, price: { input: 10, output: 100 } }
        sonata: { provider: claude, price: { input: 10, output: 100 } }
      """

  Rule: A refusal before the call

    Background:
      Given a plan that may take 0 steps

    Scenario Outline: <client> gets the status <status>
      Given requests have the header "user-agent" set to "<user agent>"
      When the agent sends a streamed messages request to "sonata"
      Then the request is refused with <status> "step_limit"

      Examples:
        | client       | user agent                             | status |
        | Claude Code  | claude-cli/2.1.358 (external, sdk-cli) | 402    |
        | opencode     | opencode/1.19.5                        | 403    |
        | Anthropic/JS | Anthropic/JS                           | 403    |

    Example: Codex gets a failed response that it does not retry
      Given requests have the header "user-agent" set to "codex_exec/0.177.3"
      When the agent sends a streamed responses request to "atlas"
      Then the stream has:
        | -1.type                   | "response.failed" |
        | -1.response.error.code    | "invalid_prompt"  |
        | -1.response.error.message | /max_steps/       |
      And the log's last line soon has:
        | code | "step_limit" |
      And the providers got 0 requests

  Rule: A refusal in the middle of a stream

    Background:
      Given the policy says:
        """
        tools: { rules: [{ name: no_shell, tool: Bash, decision: deny, message: No shell here. }] }
        """

    Scenario Outline: <client> gets it as the reply's last words
      Given requests have the header "user-agent" set to "<user agent>"
      And "claude" will reply with "text: <text>, tools: [{ name: Bash, arguments: { command: ls } }]"
      When the agent sends a streamed messages request to "sonata"
      Then the stream has:
        | *.message.role       | ["assistant"]     |
        | *.content_block.type | <blocks>          |
        | *.delta.stop_reason  | ["end_turn"]      |
        | -5.index             | <index>           |
        | -4.delta.text        | /No shell here\./ |
        | -1.type              | "message_stop"    |

      Examples:
        | client      | user agent                             | text        | blocks           | index |
        | Claude Code | claude-cli/2.1.358 (external, sdk-cli) | Let me look | ["text", "text"] | 1     |
        | opencode    | opencode/1.19.5                        | ''          | ["text"]         | 0     |

    Example: Codex gets a failed response
      Given requests have the header "user-agent" set to "codex_exec/0.177.3"
      And "main" will reply with "tools: [{ name: Bash, arguments: { command: ls } }]"
      When the agent sends a streamed responses request to "atlas"
      Then the stream has:
        | -1.type                   | "response.failed" |
        | -1.response.error.code    | "invalid_prompt"  |
        | -1.response.error.message | /No shell here\./ |

  Rule: What will clear by itself is left to be retried

    Scenario Outline: <client> meets an outage
      Given requests have the header "user-agent" set to "<user agent>"
      And "<provider>" refuses connections
      When the agent sends a streamed <api> request to "<model>"
      Then the request is refused with 502 "provider_unavailable"
      And the reply's headers have:
        | x-should-retry | absent |

      Examples:
        | client      | user agent                             | provider | api       | model  |
        | Claude Code | claude-cli/2.1.358 (external, sdk-cli) | claude   | messages  | sonata |
        | Codex       | codex_exec/0.177.3                     | main     | responses | atlas  |

    Example: Codex, which gives up on a 429, meets money that is held
      Given requests have the header "user-agent" set to "codex_exec/0.177.3"
      And a plan that may spend $0.15
      And "main" will reply with "pause: start"
      And the agent starts a responses request to "atlas" with "max_output_tokens: 1000"
      When the agent sends a streamed responses request to "atlas" with "max_output_tokens: 1000"
      Then the stream has:
        | -1.type                   | "response.failed"     |
        | -1.response.error.code    | "rate_limit_exceeded" |
        | -1.response.error.message | /try again in 1s/     |
