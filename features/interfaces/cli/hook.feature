@interface
Feature: holdpoint hook
  Claude Code and Codex ask the hook before each tool. Both run the tool when a hook fails,
  so whatever goes wrong must come out as a denial.

  Background:
    Given a file "holdpoint.yaml" with:
      """
      version: 1
      tools:
        rules:
          - { name: no_wiping, tool: Bash, runs: ['rm -rf'], decision: deny, message: Move it aside. }
          - { name: force_push, tool: Bash, runs: ['git push -f'], decision: ask }
          - { name: release, tool: Bash, runs: ['npm publish'], decision: ask, approvers: 2 }
      """

  Rule: It is silent unless it objects

    Scenario Outline: <host> runs a harmless command
      Given standard input holds:
        """
        { "hook_event_name": "PreToolUse", "session_id": "first",
          "tool_name": "Bash", "tool_input": { "command": "git status" } }
        """
      When I run "holdpoint hook <host>"
      Then the exit status is 0
      And standard output is empty
      And standard error is empty

      Examples:
        | host        |
        | claude-code |
        | codex       |

    Scenario Outline: <host> runs a command that a rule denies
      Given standard input holds:
        """
        { "hook_event_name": "PreToolUse", "session_id": "first",
          "tool_name": "Bash", "tool_input": { "command": "cd app && rm -rf data" } }
        """
      When I run "holdpoint hook <host>"
      Then the exit status is 0
      And the JSON output has:
        | hookSpecificOutput.permissionDecision       | "deny"                                                |
        | hookSpecificOutput.permissionDecisionReason | /tools\.rules\.no_wiping denies it\. Move it aside\./ |

      Examples:
        | host        |
        | claude-code |
        | codex       |

  Rule: With no wait, an ask goes to Claude Code's own prompt, if one person is enough

    Example: The person at the keyboard is asked, and no operator
      Given standard input holds:
        """
        { "hook_event_name": "PreToolUse", "session_id": "first",
          "tool_name": "Bash", "tool_input": { "command": "git push -f" } }
        """
      When I run "holdpoint hook claude-code"
      Then the exit status is 0
      And the JSON output has:
        | hookSpecificOutput.hookEventName            | "PreToolUse"     |
        | hookSpecificOutput.permissionDecision       | "ask"            |
        | hookSpecificOutput.permissionDecisionReason | /needs approval/ |
      And the output of "holdpoint approval list --json" has:
        | length | 0 |
      And the output of "holdpoint replay --json" has:
        | changes | [] |

    Example: A rule that needs two approvers never goes to the prompt
      Given standard input holds:
        """
        { "hook_event_name": "PreToolUse", "session_id": "first",
          "tool_name": "Bash", "tool_input": { "command": "npm publish" } }
        """
      When I run "holdpoint hook claude-code"
      Then the exit status is 0
      And the JSON output has:
        | hookSpecificOutput.permissionDecision       | "deny"                          |
        | hookSpecificOutput.permissionDecisionReason | /holdpoint approval grant apr_/ |

  Rule: It fails closed

    Example: The policy has a fault
      Given in the file "holdpoint.yaml", "decision: deny" is changed to "decision: never"
      And standard input holds:
        """
        { "hook_event_name": "PreToolUse", "session_id": "first",
          "tool_name": "Bash", "tool_input": { "command": "ls" } }
        """
      When I run "holdpoint hook codex"
      Then the exit status is 0
      And the JSON output has:
        | hookSpecificOutput.permissionDecision       | "deny"                      |
        | hookSpecificOutput.permissionDecisionReason | /The policy cannot be used/ |

    Scenario Outline: The hook has <options>
      Given standard input holds:
        """
        { "hook_event_name": "PreToolUse", "session_id": "first",
          "tool_name": "Bash", "tool_input": { "command": "ls" } }
        """
      When I run "holdpoint hook codex <options>"
      Then the exit status is 0
      And the JSON output has:
        | hookSpecificOutput.permissionDecision       | "deny"    |
        | hookSpecificOutput.permissionDecisionReason | /<cause>/ |

      Examples:
        | options                        | cause          |
        | --policy elsewhere.yaml        | elsewhere.yaml |
        | --store holdpoint.yaml         | holdpoint.yaml |
        | --server https://guard.example | HOLDPOINT_KEY  |

    Scenario Outline: Its input is <input>
      Given standard input holds:
        """
        <input>
        """
      When I run "holdpoint hook claude-code"
      Then the exit status is 0
      And the JSON output has:
        | hookSpecificOutput.permissionDecision       | "deny"    |
        | hookSpecificOutput.permissionDecisionReason | /<cause>/ |

      Examples:
        | input                                                              | cause           |
        |                                                                    | is not JSON     |
        | {"hook_event_name":"PreToolUse","session_id":"s","tool_name":"ls"} | tool_input      |
        | {"hook_event_name":"Stop","session_id":"s"}                        | hook_event_name |
