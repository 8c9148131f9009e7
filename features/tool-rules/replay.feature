Feature: Replay judges tool rules on recorded traffic
  Before a rule goes live, its owner wants to know what it would have stopped.
  Arguments are private, so replay says where it had too little to go on.

  Rule: A rule on names, order or counts is judged on any trail

    Example: A new rule would have denied the mail that followed a web page
      Given the agent has used the tools "send_email, fetch_page, send_email" in turn 1 time
      And the policy now says:
        """
        tools: { rules: [{ name: no_mail_after_web, tool: send_email, after: fetch_page, decision: deny }] }
        """
      When the traffic is replayed
      Then 1 of 3 tool calls would change
      And the changes would be:
        | kind    | before     | after       |
        | refused | send_email | tool_denied |

    Example: A refund that one operator granted would have waited for a second
      Given the policy says:
        """
        tools: { rules: [{ name: refunds, tool: refund, decision: ask }] }
        """
      And the agent uses the tool "refund"
      And an operator grants the request
      And the agent has used the tool "refund"
      And the policy now says:
        """
        tools: { rules: [{ name: refunds, tool: refund, decision: ask, approvers: 2 }] }
        """
      When the traffic is replayed
      Then 1 of 2 tool calls would change

  Rule: A rule on arguments is judged only where the policy had them kept

    Background:
      Given the policy says:
        """
        tools: { rules: [{ name: large, tool: refund, args: { amount: double }, when: args.amount > 100, decision: deny }] }
        """

    Example: With the amount kept, a lower limit would have denied a refund
      Given the policy says:
        """
        tools: { audit_arguments: [amount] }
        """
      And the agent has used the tool "refund" with "amount: 80"
      And the policy now says:
        """
        tools: { rules: [{ name: large, tool: refund, args: { amount: double }, when: args.amount > 50, decision: deny }] }
        """
      When the traffic is replayed
      Then 1 of 1 tool call would change
      And the rules that could not be judged are:
        | rule |

    Example: Without the amount, the rule does what it did, and replay says so
      Given the agent has used the tool "refund" with "amount: 80"
      And the agent uses the tool "refund" with "amount: 500"
      When the traffic is replayed
      Then 0 of 2 tool calls would change
      And the rules that could not be judged are:
        | rule              | tool_calls | missing |
        | tools.rules.large | 2          | amount  |
