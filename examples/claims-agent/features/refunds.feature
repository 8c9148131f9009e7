Feature: Refunds and payouts
  Small refunds should be quick. The more money leaves, the more people must have looked.

  Rule: A refund above $100 needs a person's approval

    Scenario Outline: A refund of <amount> <outcome>
      When the agent uses the tool "issue_refund" with:
        | claim  | C-1      |
        | amount | <amount> |
      Then the tool call <outcome>

      Examples:
        | amount  | outcome            |
        | $100.00 | is allowed         |
        | $100.01 | waits for approval |

    Example: The operator sees the amount, and why it waits
      When the agent uses the tool "issue_refund" with "claim: C-1, amount: 250"
      Then the approvals are:
        | arguments               | message                               |
        | claim: C-1, amount: 250 | A person approves refunds above $100. |

    Example: A claim that may spend more on models still waits for its refund
      Given a plan that may spend $10.00
      When the agent uses the tool "issue_refund" with "claim: C-1, amount: 5,000"
      Then the tool call waits for approval

    Example: A refund with no amount is not paid
      When the agent uses the tool "issue_refund" with "claim: C-1"
      Then the tool call is refused with "rule_error"

  Rule: A refund above $10,000 needs two people

    Scenario Outline: After one grant, a refund of <amount> <outcome>
      Given the agent uses the tool "issue_refund" with "claim: C-1, amount: <amount>"
      And the operator "first" grants the request
      When the agent uses the tool "issue_refund" with "claim: C-1, amount: <amount>"
      Then the tool call <outcome>

      Examples:
        | amount    | outcome            |
        | 10,000    | is allowed         |
        | 10,000.01 | waits for approval |

    Example: A second person's grant lets the refund through
      Given the agent uses the tool "issue_refund" with "claim: C-1, amount: 10,001"
      And the operator "first" grants the request
      And the operator "second" grants the request
      When the agent uses the tool "issue_refund" with "claim: C-1, amount: 10,001"
      Then the tool call is allowed

  Rule: A claim gets one refund

    Background:
      Given the agent has used the tool "issue_refund" with "claim: C-1, amount: 20"

    Example: Another claim gets its own refund
      When the agent uses the tool "issue_refund" with "claim: C-2, amount: 30"
      Then the tool call is allowed

    Example: A second refund is denied, even in a later run
      Given the agent works on the plan "next-week"
      When the agent uses the tool "issue_refund" with "claim: C-1, amount: 30"
      Then the tool call is denied by "one_refund_a_claim"

  Rule: Nothing is paid out at weekends, by Berlin's clock

    Scenario Outline: A payout on <day> <outcome>
      Given the time is "<time>"
      When the agent uses the tool "pay_claim"
      Then the tool call <outcome>

      Examples:
        | day              | time                      | outcome                           |
        | Friday night     | 2026-03-06T23:59:00+01:00 | is allowed                        |
        | Saturday morning | 2026-03-07T00:00:00+01:00 | is denied by "no_weekend_payouts" |
        | Sunday night     | 2026-03-08T23:59:00+01:00 | is denied by "no_weekend_payouts" |
        | Monday morning   | 2026-03-09T00:00:00+01:00 | is allowed                        |

  Rule: A payout run above $10,000 starts in production only with two approvers

    Scenario Outline: A run of <amount> with <approvers> approvers <outcome>
      Given the setting "environment" is "production"
      And the request sets "amount" to <amount>
      And the request sets "approvers" to <approvers>
      When the "payout" preflight runs
      Then the run <outcome>

      Examples:
        | amount   | approvers | outcome                         |
        | 10000    | 0         | may start                       |
        | 10000.01 | 1         | is refused with "two_approvers" |
        | 10000.01 | 2         | may start                       |
