Feature: What the agent may touch
  The agent reads what strangers write, so it gets only the tools that its work needs.

  Rule: Claims are never deleted

    Example: Deleting a claim is denied, and nobody is asked
      When the agent uses the tool "delete_claim"
      Then the tool call is denied by "no_deleting"
      And the refusal mentions "Claims are never deleted."

  Rule: The agent uses only the tools on its list

    Example: Looking a claim up is allowed
      When the agent uses the tool "lookup"
      Then the tool call is allowed

    Example: A tool that the model makes up is denied
      Given the policy does not know "run_shell"
      When the agent uses the tool "run_shell"
      Then the tool call is denied

  Rule: No email follows a web page

    Example: An email after a lookup is sent
      Given the agent has used the tool "lookup"
      When the agent uses the tool "send_email"
      Then the tool call is allowed

    Example: An email after a web page is denied
      Given the agent has used the tool "fetch_url"
      When the agent uses the tool "send_email"
      Then the tool call is denied by "no_mail_after_web"

  Rule: An agent that is stuck, or was stopped, does no more

    Example: The same lookup a third time in a row is refused
      Given the agent has used the tool "lookup" with "id: 1" 2 times
      When the agent uses the tool "lookup" with "id: 1"
      Then the tool call is refused with "repeat_limit"

    Example: A stopped claim cannot even be looked up
      Given the agent works on the plan "claim-1"
      And the agent has used the tool "lookup"
      And an operator stops the plan "claim-1"
      When the agent uses the tool "lookup"
      Then the tool call is refused with "plan_stopped"
