Feature: Which files a coding agent may write
  An agent edits files faster than anyone can review them.
  Files of secrets are too sensitive for that.

  Rule: Files of secrets are left to people

    Scenario Outline: <tool> with <path> as its <argument>
      When the agent uses the tool "<tool>" with:
        | <argument> | <path> |
      Then the tool call is denied by "no_env_files"

      Examples:
        | tool                   | argument    | path                 |
        | Write                  | file_path   | /app/.env            |
        | Edit                   | file_path   | /app/.env.production |
        | write                  | filePath    | /app/.env            |
        | mcp__files__write_file | path        | .env                 |
        | edit_file              | path        | /app/.ENV            |
        | move_file              | destination | /app/.env            |
        | move_file              | source      | /app/.env            |
        | apply_patch            | path        | .env                 |

    Scenario Outline: <path> holds no secrets
      When the agent uses the tool "Write" with:
        | file_path | <path> |
      Then the tool call is allowed

      Examples:
        | path              |
        | /app/src/env.ts   |
        | /app/.env.example |

    Scenario Outline: A patch that says <line>
      When the agent uses the tool "apply_patch" with:
        | <argument> | *** Begin Patch\n*** <line>\n+A=1\n*** End Patch |
      Then the tool call is <verdict>

      Examples:
        | argument  | line                        | verdict                    |
        | command   | Add File: .env              | denied by "no_env_patches" |
        | patchText | Update File: app/.env.local | denied by "no_env_patches" |
        | command   | Update File: .env.example   | allowed                    |
        | command   | Update File: src/env.ts     | allowed                    |

  Rule: A person sees a command that names such a file, since it may write or print it

    Scenario Outline: <command>
      When the agent uses the tool "<tool>" with:
        | <argument> | <command> |
      Then the tool call <verdict>

      Examples:
        | tool         | argument | command                     | verdict            |
        | Bash         | command  | echo A=1 >>.env             | waits for approval |
        | Bash         | command  | cp .env.example .env        | waits for approval |
        | exec_command | cmd      | sed -i s/a/b/ app/.env.test | waits for approval |
        | Bash         | command  | cat .env.example            | is allowed         |
        | Bash         | command  | grep -r process.env src     | is allowed         |
