Feature: Which files a coding agent may write

  Rule: Files of secrets are left to people

    Scenario Outline: <tool> on <path>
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

    Scenario Outline: <path> holds no secrets
      When the agent uses the tool "Write" with:
        | file_path | <path> |
      Then the tool call is allowed

      Examples:
        | path              |
        | /app/src/env.ts   |
        | /app/.env.example |
