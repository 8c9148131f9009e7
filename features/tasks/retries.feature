Feature: Trying a task again
  A fault may pass, so it is worth another try. A refusal will not, so it is not.
  Each try costs money, so the tries are counted, and a task stays within its plan's limits.

  Background:
    Given the policy says:
      """
      models: { atlas: { price: { input: 0, output: 100 } } }
      routing: { default_model: atlas }
      """

  Rule: A transient fault is tried again after half a second, then one, then two, until its tries run out

    Background:
      Given the task "draft" is queued

    Example: A task is not tried again at once
      Given the runner breaks down on "draft" 1 time
      When a worker runs what is due
      Then the tasks are:
        | id    | status | attempts | waiting_for |
        | draft | queued | 1        | retry       |

    Scenario Outline: The fourth try comes two seconds after the third
      Given the runner breaks down on "draft" 3 times
      And a worker runs what is due
      And a worker runs what is due 1 second later
      And a worker runs what is due 1 second later
      When a worker runs what is due <pause> later
      Then the tasks are:
        | id    | status   | attempts   |
        | draft | <status> | <attempts> |

      Examples:
        | pause     | status    | attempts |
        | 1 second  | queued    | 3        |
        | 2 seconds | completed | 4        |

    Scenario Outline: A task is tried twice at most when two tries are allowed
      Given workers try a task at most 2 times
      And the runner breaks down on "draft" <faults> times
      And a worker runs what is due
      When a worker runs what is due 1 minute later
      Then the tasks are:
        | id    | status   | attempts | error_code |
        | draft | <status> | 2        | <code>     |

      Examples:
        | faults | status    | code          |
        | 1      | completed |               |
        | 2      | failed    | runner_failed |

    Example: A task that is retried by hand gets all of its tries again
      Given workers try a task at most 2 times
      And the runner breaks down on "draft" 3 times
      And a worker runs what is due
      And a worker runs what is due 1 minute later
      And an operator retries the task "draft"
      And a worker runs what is due
      When a worker runs what is due 1 minute later
      Then the tasks are:
        | id    | status    | attempts |
        | draft | completed | 4        |

    Example: Another try is not a new step
      Given every plan has these guardrails:
        | max_steps | 1 |
      And the runner breaks down on "draft" 1 time
      And a worker runs what is due
      When a worker runs what is due 1 minute later
      Then the task "draft" is completed
      And the plan "task:draft" has taken 1 step

  Rule: A runner has a time limit and a cap on its output

    Background:
      Given the task "draft" is queued

    Example: A runner that overruns its time does not stall the next task
      Given the task "tidy" is queued
      And workers try a task at most 1 time
      And the runner overruns its time limit on "draft"
      When a worker runs what is due
      Then the task "draft" has failed with "runner_timeout"
      And the task "tidy" is completed

    Scenario Outline: A runner's answer of <bytes> bytes is held to the cap on output
      Given workers take results of up to 1,000 bytes
      And the runner answers "draft" with <bytes> bytes
      When a worker runs what is due
      Then the tasks are:
        | id    | status   | attempts | error_code |
        | draft | <status> | 1        | <code>     |

      Examples:
        | bytes | status    | code             |
        | 1,000 | completed |                  |
        | 1,001 | failed    | output_too_large |

  Rule: A task is bound by its plan, and a refusal is not tried again

    Example: Each task is a step of its plan
      Given a plan "monday" with these guardrails:
        | max_steps | 1 |
      And these tasks are queued:
        | id     | plan_id |
        | first  | monday  |
        | second | monday  |
      When a worker runs what is due
      Then the task "second" has failed with "step_limit"
      And the runner was given "first"
      And the audit chain verifies

    Example: A task of a stopped plan fails, and is not tried again
      Given a plan "monday" with these guardrails:
        | max_steps | 5 |
      And these tasks are queued:
        | id    | plan_id |
        | draft | monday  |
      And an operator stops the plan "monday"
      When a worker runs what is due
      Then the task "draft" has failed with "plan_stopped"
      And no runner was called

    Example: A task with no plan gets one named after it, with the policy's limits
      Given the policy says:
        """
        guardrails: { max_cost: 1 }
        """
      And the task "draft" is queued
      And the runner of "draft" makes a call that costs $1.01
      When a worker runs what is due
      Then the task "draft" has failed with "budget_exhausted"
      And the plan "task:draft" has spent $0.00

  Rule: Only a retry by hand starts a task's own clock again

    Background:
      Given every plan has these guardrails:
        | max_seconds | 60 |
      And the runner breaks down on "draft" 1 time

    Example: A task whose time ran out between two tries fails
      Given the task "draft" is queued
      And a worker runs what is due
      When a worker runs what is due 2 minutes later
      Then the task "draft" has failed with "time_limit"

    Scenario Outline: A task <case> is <status> after a retry by hand
      Given these tasks are queued:
        | id    | plan_id |
        | draft | <plan>  |
      And a worker runs what is due
      And a worker runs what is due 2 minutes later
      And an operator retries the task "draft"
      When a worker runs what is due
      Then the tasks are:
        | id    | status   |
        | draft | <status> |

      Examples:
        | case                   | plan   | status    |
        | with a plan of its own |        | completed |
        | in a shared plan       | monday | failed    |
