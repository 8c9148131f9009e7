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
