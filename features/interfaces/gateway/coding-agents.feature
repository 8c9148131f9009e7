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
      Given the client is "<client>"
      When the agent sends a streamed messages request to "sonata"
      Then the request is refused with <status> "step_limit"

      Examples:
        | client       | status |
        | Claude Code  | 402    |
        | opencode     | 403    |
        | Anthropic/JS | 403    |

    Example: Codex gets a failed response that it does not retry
      Given the client is "Codex"
      When the agent sends a streamed responses request to "atlas"
      Then the stream ends in a failed response with the code "invalid_prompt", saying "max_steps"
      And the log is JSON lines, one of which has the values "step_limit"
      And no provider got a request

  Rule: A refusal in the middle of a stream

    Background:
      Given the policy says:
        """
        tools: { rules: [{ name: no_shell, tool: Bash, decision: deny, message: No shell here. }] }
        """

    Scenario Outline: <client> gets it as the reply's last words
      Given the client is "<client>"
      And "claude" will reply with "text: <text>, tools: [{ name: Bash, arguments: { command: ls } }]"
      When the agent sends a streamed messages request to "sonata"
      Then the stream is a whole message of text that says "No shell here."

      Examples:
        | client      | text        |
        | Claude Code | Let me look |
        | opencode    | ''          |

    Example: Codex gets a failed response
      Given the client is "Codex"
      And "main" will call the tool "Bash" with "command: ls"
      When the agent sends a streamed responses request to "atlas"
      Then the stream ends in a failed response with the code "invalid_prompt", saying "No shell here."

  Rule: What will clear by itself is left to be retried

    Scenario Outline: <client> meets an outage
      Given the client is "<client>"
      And "<provider>" refuses connections
      When the agent sends a streamed <api> request to "<model>"
      Then the request is refused with 502 "provider_unavailable"
      And the reply has no header "x-should-retry"

      Examples:
        | client      | provider | api       | model  |
        | Claude Code | claude   | messages  | sonata |
        | Codex       | main     | responses | atlas  |

    Example: Codex, which gives up on a 429, meets money that is held
      Given the client is "Codex"
      And a plan that may spend $0.15
      And "main" will reply with "pause: start"
      And the agent starts a responses request to "atlas" with "max_output_tokens: 1000"
      When the agent sends a streamed responses request to "atlas" with "max_output_tokens: 1000"
      Then the stream ends in a failed response with the code "rate_limit_exceeded", saying "try again in 1s"
