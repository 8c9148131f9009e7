Feature: A grant for a plan that is out of time
  A plan that is out of time can start nothing. An operator who is told that its action
  can go ahead would wait for something that never happens.

  Background:
    Given the policy says:
      """
      guardrails: { max_seconds: 60, required_confirmations: [pay] }
      """
    And the agent has used the tool "search"
    And the agent uses the tool "pay"

  Rule: Nothing can be granted to a plan that is out of time

    Example: A request is granted in the plan's last second
      Given 59 seconds pass
      And an operator grants the request
      When the agent uses the tool "pay"
      Then the tool call is allowed

    Example: A second later the grant is refused
      Given 60 seconds pass
      When an operator tries to grant the request
      Then the grant is refused with "time_limit"
      And the approvals are:
        | status  |
        | pending |

    Example: The request can still be denied
      Given 60 seconds pass
      When an operator denies the request
      Then the approvals are:
        | status |
        | denied |
