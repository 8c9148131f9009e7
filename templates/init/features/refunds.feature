Feature: What the agent may do by itself
  Small refunds should be quick, and large ones are a person's decision.

  Rule: A refund above $100 needs a person's approval

    Example: A refund of exactly $100 is paid at once
      When the agent uses the tool "issue_refund" with:
        | amount | 100 |
      Then the tool call is allowed

    Example: A refund of one cent more waits
      When the agent uses the tool "issue_refund" with:
        | amount | 100.01 |
      Then the tool call waits for approval
