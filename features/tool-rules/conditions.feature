Feature: Tool rules read a call's arguments
  "Refunds over $100 need approval" depends on what the tool is asked to do.
  A rule that cannot read an argument never lets the call through.

  Background:
    Given the policy says:
      """
      labels: [team]
      tools:
        rules:
          - { name: large_refunds, tool: refund, args: { amount: double }, when: args.amount > 100, decision: ask }
          - { name: frozen_account, tool: pay, args: { account: int }, when: args.account == 1234567890123456789, decision: deny }
          - { name: real_deploys, tool: deploy, args: { dry_run: { type: bool, default: false } }, when: '!args.dry_run', decision: ask }
          - name: outside_mail
            tool: send_email
            args: { to: list }
            when: args.to.exists(address, !address.matches("^[^@]+@claims[.]example$"))
            decision: deny
          - { name: outside_files, tool: write_file, args: { path: string }, when: '!args.path.within("/srv/claims")', decision: deny }
          - { name: weekends, tool: pay_claim, when: 'now.getDayOfWeek("Europe/Berlin") in [0, 6]', decision: deny }
          - { name: exports, tool: export, when: labels.team != "audit" && key != "archiver", decision: deny }
      """

  Rule: A rule applies only when its condition holds

    Scenario Outline: A refund of <amount> <outcome>
      When the agent uses the tool "refund" with:
        | amount | <amount> |
      Then the tool call <outcome>

      Examples:
        | amount | outcome            |
        | 100    | is allowed         |
        | 100.01 | waits for approval |
        | "150"  | waits for approval |
        | 10,000 | waits for approval |

    Scenario Outline: A payout at <time> <outcome>
      Given the time is "<time>"
      When the agent uses the tool "pay_claim"
      Then the tool call <outcome>

      Examples:
        | time                      | outcome    |
        | 2026-03-06T23:59:00+01:00 | is allowed |
        | 2026-03-07T00:00:00+01:00 | is denied  |

    Scenario Outline: An export for the team "<team>" <outcome>
      Given the label "team" is "<team>"
      When the agent uses the tool "export"
      Then the tool call <outcome>

      Examples:
        | team  | outcome    |
        | audit | is allowed |
        |       | is denied  |

    @in-process
    Example: A rule can tell keys apart
      Given the agent's key is named "archiver"
      When the agent uses the tool "export"
      Then the tool call is allowed

  Rule: An argument that is missing or unreadable refuses the call, unless it has a default

    Scenario Outline: A refund with "<arguments>" is refused
      When the agent uses the tool "refund" with "<arguments>"
      Then the tool call is refused with "rule_error"
      And the refusal mentions '<cause>'
      And the plan has used 0 tool calls

      Examples:
        | arguments               | cause                       |
        | sum: 5                  | "amount" is missing         |
        | amount: null            | "amount" is missing         |
        | amount: lots            | "amount" must be a number   |
        | amount: '1,000'         | with no comma               |
        | amount: [5]             | "amount" must be a number   |
        | amount: 5, Amount: 5000 | in exactly that letter case |

    Example: A deployment that does not say it is a dry run counts as real
      When the agent uses the tool "deploy"
      Then the tool call waits for approval

    Example: A condition that fails on a value refuses the call
      When the agent uses the tool "send_email" with "to: [7]"
      Then the tool call is refused with "rule_error"

  Rule: Numbers are exact

    Scenario Outline: A payment to the account <account> <outcome>
      When the agent uses the tool "pay" with "account: <account>"
      Then the tool call <outcome>

      Examples:
        | account             | outcome    |
        | 1234567890123456789 | is denied  |
        | 1234567890123456788 | is allowed |
        | 1234567890123456800 | is allowed |

    Example: An amount is never rounded down to the limit
      When the agent uses the tool "refund" with "amount: 100.00000000000000001"
      Then the tool call is refused with "rule_error"

  Rule: A condition can match a pattern, and test where a path leads

    Scenario Outline: Mail to <to> <outcome>
      When the agent uses the tool "send_email" with:
        | to | <to> |
      Then the tool call <outcome>

      Examples:
        | to                                  | outcome    |
        | [a@claims.example]                  | is allowed |
        | [a@claims.example, b@other.example] | is denied  |

    Scenario Outline: Writing to <path> <outcome>
      When the agent uses the tool "write_file" with:
        | path | <path> |
      Then the tool call <outcome>

      Examples:
        | path                         | outcome                      |
        | /srv/claims/7/../8/notes.txt | is allowed                   |
        | /srv/claims/../payroll/a.txt | is denied                    |
        | /srv/claims-old/notes.txt    | is denied                    |
        | notes.txt                    | is refused with "rule_error" |
