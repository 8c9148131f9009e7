Feature: Where calls go, and what they cost
  A rule about data or money is only as good as what the policy says of each model.

  Rule: Only "euro" is served from Europe

    Scenario Outline: A call to "<model>" goes to the provider "<provider>"
      When the agent calls the model "<model>"
      Then the call goes to the provider "<provider>"

      Examples:
        | model | provider |
        | quick | main     |
        | euro  | europe   |

    Example: An approved call to "premium" goes to the provider "main"
      Given the agent calls the model "premium"
      And an operator grants the request
      When the agent calls the model "premium"
      Then the call goes to the provider "main"

  Rule: A claim that is too long for the usual model is blocked

    Example: A claim that is one token too long is blocked
      Given the task is 128,001 tokens long
      When a task with no tier is routed
      Then it is blocked

  Rule: Each model is charged at its own price

    Scenario Outline: A thousand tokens in and out of "<model>" cost <cost>
      When "<model>" reports this usage:
        | input_tokens  | 1000 |
        | output_tokens | 1000 |
      Then it costs <cost>

      Examples:
        | model   | cost   |
        | quick   | $0.005 |
        | premium | $0.18  |
        | euro    | $0.01  |

  Rule: The budget for claims lasts a whole month

    Example: A spent budget is still spent the next day
      Given the agent's calls are charged to the budget "claims"
      And a plan that may spend $201.00
      And the agent has spent $200.00
      When 24 hours pass
      And the agent makes a call
      Then the call is refused with "budget_exhausted"

  Rule: A large payout that names no approvers has none

    Example: A payout of $10,001 with no approvers named is refused
      Given the setting "environment" is "production"
      And the request sets "amount" to 10001
      When the "payout" preflight runs
      Then the run is refused with "two_approvers"
