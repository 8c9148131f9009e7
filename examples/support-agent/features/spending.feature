Feature: What one ticket may use
  An agent that is stuck on a ticket should cost a little, and never hand out money by itself.

  Rule: A ticket costs at most $2.00

    Example: The last fifty cents
      Given the agent has spent $1.50
      When the agent makes a call that could cost $0.50
      Then the call is allowed

    Example: A cent more
      Given the agent has spent $1.50
      When the agent makes a call that could cost $0.51
      Then the call is refused with "budget_exhausted"
      And no provider was called

  Rule: A ticket takes at most 20 steps

    Example: The agent is going round in circles
      Given the agent has made 20 calls
      When the agent makes a call
      Then the call is refused with "step_limit"

  Rule: A person approves every refund

    Example: The agent wants to refund $40
      When the agent uses the tool "issue_refund" with "amount: 40"
      Then the tool call waits for approval

    Example: A yes to $40 is not a yes to $400
      Given the agent uses the tool "issue_refund" with "amount: 40"
      And an operator grants the request
      When the agent uses the tool "issue_refund" with "amount: 400"
      Then the tool call waits for approval

  Rule: Each model is charged at its own price

    Scenario Outline: A thousand tokens in and out of "<model>" cost <cost>
      When "<model>" reports this usage:
        | input_tokens  | 1000 |
        | output_tokens | 1000 |
      Then it costs <cost>

      Examples:
        | model     | cost   |
        | wren      | $0.001 |
        | atlas     | $0.018 |
        | sage      | $0.18  |
        | archivist | $0.005 |

  Rule: A call with no output limit holds the price of the model's longest reply

    Scenario Outline: A call to "<model>" holds <held>
      Given a plan that may spend $10.00
      When the agent starts a call to "<model>" with 0 tokens in and no output limit
      Then the plan holds <held>

      Examples:
        | model     | held    |
        | wren      | $0.0016 |
        | atlas     | $0.24   |
        | archivist | $0.032  |

    Example: An approved call to "sage" holds $4.80
      Given a plan that may spend $10.00
      And the agent calls the model "sage"
      And an operator grants the request
      When the agent starts a call to "sage" with 0 tokens in and no output limit
      Then the plan holds $4.80
