@interface
Feature: holdpoint hook
  Claude Code and Codex ask the hook before each tool. Both run the tool when a hook fails,
  so whatever goes wrong must come out as a denial.

  Background:
    Given a file "holdpoint.yaml" with:
      """
      version: 1
      guardrails: { max_tool_calls: 3 }
      tools:
        rules:
          - { name: no_wiping, tool: Bash, runs: ['rm -rf'], decision: deny, message: Move it aside. }
          - { name: force_push, tool: [Bash, exec_command], runs: ['git push -f'], decision: ask }
          - { name: release, tool: Bash, runs: ['npm publish'], decision: ask, approvers: 2 }
          - { name: one_deploy, tool: [Bash, exec_command], runs: [deploy], more_than: 1, decision: deny }
      # more
      """

  Rule: It is silent unless it objects

    Scenario Outline: <host> runs two commands
      When <host> asks its hook about "git status"
      Then the hook is silent
      When <host> asks its hook about "cd app && rm -rf data"
      Then the hook answers "deny", mentioning "tools.rules.no_wiping denies it. Move it aside."

      Examples:
        | host        |
        | claude-code |
        | codex       |

    Example: A run and its subagents share its limits, and the next run starts afresh
      When claude-code asks its hook about "ls a"
      And claude-code asks its hook about "ls b"
      And a subagent asks the hook about "ls c"
      Then the hook is silent
      When a subagent asks the hook about "ls d"
      Then the hook answers "deny", mentioning "has used 3 of its 3 tool calls"
      When the coding agent starts a new run
      And claude-code asks its hook about "ls d"
      Then the hook is silent

  Rule: With no wait, an ask goes to Claude Code's own prompt, if one person is enough

    Example: The person at the keyboard is asked, and no operator
      When claude-code asks its hook about "git push -f"
      Then the hook answers "ask", mentioning "needs approval"
      And no approval is waiting
      And replaying the store changes nothing

    Example: A rule that needs two approvers never goes to the prompt
      When claude-code asks its hook about "npm publish"
      Then the hook answers "deny", mentioning "holdpoint approval grant apr_"

    Example: Codex is told of the approval, and may run the command once after the grant
      When codex asks its hook about "git push -f"
      Then the hook answers "deny", mentioning "holdpoint approval grant apr_"
      When an operator answers the waiting approval with "grant"
      And codex asks its hook about "git push -f"
      Then the hook is silent
      When codex asks its hook about "git push -f"
      Then the hook answers "deny", mentioning "holdpoint approval grant apr_"

    Example: The prompt cannot overrule an operator's denial
      When codex asks its hook about "git push -f"
      And an operator answers the waiting approval with "deny"
      And claude-code asks its hook about "git push -f"
      Then the hook answers "deny", mentioning "An operator denied it"

  Rule: Where the policy says to wait, an ask waits for an operator

    Background:
      Given in the file "holdpoint.yaml", "# more" is changed to "approvals: { wait_seconds: 600 }"

    Scenario Outline: An operator grants it <where>
      Given the hook runs <where>
      When claude-code asks its hook about "git push -f", and an operator answers with "grant"
      Then the hook is silent

      Examples:
        | where            |
        | with no key      |
        | through a server |

    Example: The wait ends before the host's time-out, and the approval stays open
      Given the hook has the options "--timeout 2"
      When claude-code asks its hook about "git push -f"
      Then the hook answers "deny", mentioning "holdpoint approval grant apr_"
      When an operator answers the waiting approval with "grant"
      And claude-code asks its hook about "git push -f"
      Then the hook is silent

  Rule: It fails closed

    Example: The policy has a fault
      Given in the file "holdpoint.yaml", "decision: deny" is changed to "decision: never"
      When codex asks its hook about "ls"
      Then the hook answers "deny", mentioning "The policy cannot be used"

    Scenario Outline: The hook has <options>
      Given the hook has the options "<options>"
      When codex asks its hook about "ls"
      Then the hook answers "deny", mentioning "<cause>"

      Examples:
        | options                     | cause          |
        | --policy elsewhere.yaml     | elsewhere.yaml |
        | --store holdpoint.yaml      | holdpoint.yaml |
        | --server http://127.0.0.1:1 | HOLDPOINT_KEY  |

    Scenario Outline: It meets a web server that <fault>
      Given a web server that <fault>
      And the environment variable HOLDPOINT_KEY is "any"
      And the hook has the options "--server <server> --timeout 1"
      When codex asks its hook about "ls"
      Then the hook answers "deny", mentioning "<cause>"

      Examples:
        | fault                   | cause            |
        | hangs up at once        | gave no answer   |
        | stalls halfway          | no decision      |
        | answers with status 200 | is not Holdpoint |

    Scenario Outline: A key that is not known, <where>
      Given the hook runs <where>
      And the environment variable HOLDPOINT_KEY is "wrong"
      When codex asks its hook about "ls"
      Then the hook answers "deny", mentioning "<cause>"

      Examples:
        | where                 | cause                        |
        | through a server      | This is no Holdpoint key     |
        | on the server's store | not a live key of this store |

    Scenario Outline: Its input is <input>
      Given standard input holds:
        """
        <input>
        """
      When I run "holdpoint hook claude-code"
      Then the hook answers "deny", mentioning "<cause>"

      Examples:
        | input                                                              | cause           |
        |                                                                    | is not JSON     |
        | {"hook_event_name":"PreToolUse","session_id":"s","tool_name":"ls"} | tool_input      |
        | {"hook_event_name":"Stop","session_id":"s"}                        | hook_event_name |

    Example: It meets a bug
      When I run "holdpoint hook codex" and meet a bug
      Then the hook answers "deny", mentioning "An injected fault"

  Rule: A tool call that the gateway has let through is counted and approved once

    Scenario Outline: <host> has a command granted at the gateway, and its hook runs <where>
      Given in the file "holdpoint.yaml", "# more" is changed to "approvals: { wait_seconds: 600 }"
      And the hook runs <where>
      When the model tells <host> to run "git push -f && deploy", and an operator answers with "grant"
      And <host> asks its hook about that call
      Then the hook is silent
      And the run has made 1 tool call
      And no approval is waiting
      And replaying the store changes nothing

      Examples:
        | host        | where                 |
        | claude-code | through a server      |
        | codex       | on the server's store |

    Example: An id is good for one check
      Given the hook runs through a server
      When the model tells claude-code to run "deploy"
      And claude-code asks its hook about that call
      And claude-code asks its hook about that call
      Then the hook answers "deny", mentioning "one_deploy"

    Example: A rule that knows the tool only by the hook's name for it still holds
      Given the hook runs through a server
      When the model tells codex to run "rm -rf data"
      And codex asks its hook about that call
      Then the hook answers "deny", mentioning "no_wiping"
