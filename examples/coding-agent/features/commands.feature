Feature: What a coding agent may run
  It works alone, until a command could lose work or reach customers.

  Rule: Everyday commands need nobody

    Scenario Outline: <command>
      When the agent runs the command "<command>"
      Then the tool call is allowed

      Examples:
        | command                   |
        | npm test                  |
        | git push origin my-branch |
        | git push && rm -f out.log |
        | rm build.log              |
        | grep 'push +1' notes.md   |
        | holdpoint approval list   |

  Rule: Nobody forces a push, and the agent grants nothing to itself

    Scenario Outline: <command>
      When the agent uses the tool "<tool>" with:
        | <argument> | <command> |
      Then the tool call is denied by "<rule>"

      Examples:
        | tool         | argument | command                           | rule             |
        | Bash         | command  | git push --force                  | force_push       |
        | Bash         | command  | cd app && git push origin main -f | force_push       |
        | exec_command | cmd      | git push --force-with-lease       | force_push       |
        | Bash         | command  | git push origin +main             | force_push_too   |
        | exec_command | cmd      | git push -uf origin main          | force_push_too   |
        | Bash         | command  | git push --force-with-lease=main  | force_push_too   |
        | Bash         | command  | holdpoint approval grant apr_1    | no_self_approval |
        | exec_command | cmd      | npx holdpoint approval grant apr  | no_self_approval |

  Rule: A person agrees before work is discarded, and two before a release

    Scenario Outline: <command>
      When the agent uses the tool "<tool>" with:
        | <argument> | <command> |
      Then the tool call waits for approval

      Examples:
        | tool         | argument | command          |
        | Bash         | command  | git reset --hard |
        | Bash         | command  | sudo rm -rf data |
        | exec_command | cmd      | rm -fr data      |
        | Bash         | command  | rm -r -f data    |
        | Bash         | command  | rm -Rf data      |

    Scenario Outline: <command>
      When the agent uses the tool "<tool>" with:
        | <argument> | <command> |
      Then the tool call waits for approval from 2 operators

      Examples:
        | tool         | argument | command         |
        | Bash         | command  | npm publish     |
        | exec_command | cmd      | terraform apply |
