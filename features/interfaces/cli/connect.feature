@interface
Feature: holdpoint connect
  It prints what to paste into a coding agent's settings, and changes nothing.

  Rule: Each client's settings name the server

    Scenario Outline: <client> is pointed at a server
      When I run "holdpoint connect <client> --server https://guard.example/v1/ --json"
      Then the JSON output at "file" mentions "<file>"
      And the JSON output at "settings" mentions '<address>'
      And the JSON output at "settings" mentions "<more>"

      Examples:
        | client      | file          | address                                       | more                                            |
        | claude-code | settings.json | "ANTHROPIC_BASE_URL": "https://guard.example" | hook claude-code --server https://guard.example |
        | codex       | config.toml   | base_url = "https://guard.example/v1"         | hook codex --server https://guard.example       |
        | opencode    | opencode.json | "baseURL": "https://guard.example/v1"         | {env:HOLDPOINT_KEY}                             |

  Rule: The hook that it prints works from any folder, and never fails open

    Example: The hook alone finds its policy from any folder
      Given a file "the team's rules.yaml" with "tools: { default: deny }"
      When a shell in another folder runs the hook that connect prints for "the team's rules.yaml"
      Then the hook answers "deny", mentioning "tools.default is deny"

    Example: A hook that cannot start blocks the tool
      Given a file "rules.yaml" with "version: 1"
      And the environment variable NODE_OPTIONS is "--no-such-option"
      When a shell in another folder runs the hook that connect prints for "rules.yaml"
      Then the exit status is 2
      And standard error contains "The Holdpoint hook failed."

    Example: A local hook needs a policy that can be used
      When I run "holdpoint connect codex --hook-only"
      Then the exit status is 2
      And standard error contains "holdpoint.yaml"
