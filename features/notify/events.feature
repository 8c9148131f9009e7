Feature: Telling people
  An agent that waits for an approval waits for nothing if nobody knows.
  The policy names who is told, and of what. The message is kept with the decision that it tells of.

  Background:
    Given the policy says:
      """
      models: { atlas: { price: { input: 0, output: 100 } } }
      routing: { default_model: atlas }
      guardrails: { required_confirmations: [issue_refund] }
      notify:
        - { url_env: DESK_URL, events: [approval.requested] }
        - { url_env: OPS_URL }
      """

  Rule: A request for approval is told once

    Example: A refund waits
      When the agent uses the tool "issue_refund" with "amount: 10"
      Then the receiver "DESK_URL" is told of "approval.requested" 1 time

    Example: The agent asks again for the same refund
      Given the agent uses the tool "issue_refund" with "amount: 10"
      When the agent uses the tool "issue_refund" with "amount: 10"
      Then the receiver "DESK_URL" is told of "approval.requested" 1 time

    Example: The agent asks for another refund
      Given the agent uses the tool "issue_refund" with "amount: 10"
      When the agent uses the tool "issue_refund" with "amount: 20"
      Then the receiver "DESK_URL" is told of "approval.requested" 2 times

    Example: A tool that needs no approval
      When the agent uses the tool "search" with "query: cats"
      Then nobody is told of anything

  Rule: A receiver is told of the events that it lists, or of all if it lists none

    Example: An operator grants a request
      Given the agent uses the tool "issue_refund" with "amount: 10"
      When an operator grants the request
      Then the receiver "OPS_URL" is told of "approval.answered"
      And the receiver "DESK_URL" is told of "approval.answered" 0 times

    Example: An operator denies a request
      Given the agent uses the tool "issue_refund" with "amount: 10"
      When an operator denies the request
      Then the receiver "OPS_URL" is told of "approval.answered"

    Example: A plan is stopped twice
      Given the agent works on the plan "monday"
      And the agent has spent $1.00
      And an operator stops the plan "monday"
      When an operator stops the plan "monday"
      Then the receiver "OPS_URL" is told of "plan.stopped" 1 time

    Example: A task fails
      Given the task "draft" is queued
      And workers try a task at most 1 time
      And the runner breaks down on "draft" 1 time
      When a worker runs what is due 1 second later
      Then the receiver "OPS_URL" is told of "task.failed" 1 time

    Example: A task that will be tried again has not failed
      Given the task "draft" is queued
      And workers try a task at most 2 times
      And the runner breaks down on "draft" 1 time
      When a worker runs what is due 1 second later
      Then nobody is told of anything

    Example: The policy has no receivers
      Given the policy says:
        """
        notify: []
        """
      When the agent uses the tool "issue_refund" with "amount: 10"
      Then nobody is told of anything

    Example: A task that is added behind a failed one fails, and the first is not told of again
      Given the task "draft" is queued
      And workers try a task at most 1 time
      And the runner breaks down on "draft" 1 time
      And a worker runs what is due
      When these tasks are added:
        | id     | depends_on |
        | review | draft      |
      Then the receiver "OPS_URL" is told of "task.failed" 2 times

  Rule: A message says what happened, and to what

    Scenario Outline: An operator <answers> a request
      Given the agent uses the tool "issue_refund" with "amount: 10"
      When an operator <answers> the request
      Then the message about "approval.answered" says:
        | action       | answer   | approvers | rules                                 |
        | issue_refund | <answer> | 1         | ["guardrails.required_confirmations"] |

      Examples:
        | answers | answer  |
        | grants  | granted |
        | denies  | denied  |

    Example: A task fails for good
      Given the task "draft" is queued
      And workers try a task at most 1 time
      And the runner breaks down on "draft" 1 time
      When a worker runs what is due 1 second later
      Then the message about "task.failed" says:
        | id    | plan       | attempts |
        | draft | task:draft | 1        |

    Example: A plan is stopped
      Given the agent works on the plan "monday"
      And the agent has spent $1.00
      When an operator stops the plan "monday"
      Then the message about "plan.stopped" says:
        | plan   |
        | monday |
