Feature: Cancelling and retrying by hand
  Queued work goes out of date, and a task may fail for a reason that has since been mended.
  An operator can call work off or give it another chance, but cannot undo a result.

  Background:
    Given the policy says:
      """
      models: { atlas: { price: { input: 0, output: 100 } } }
      routing: { default_model: atlas }
      """

  Rule: A cancelled task gets no result

    Example: A task that is cancelled while queued never runs
      Given these tasks are queued:
        | id     | depends_on |
        | draft  |            |
        | review | draft      |
      And an operator cancels the task "draft"
      When a worker runs what is due
      Then the tasks are:
        | id     | status    |
        | draft  | cancelled |
        | review | failed    |
      And no runner was called

    Example: A task that is cancelled while running gets no result
      Given the task "draft" is queued
      And a worker has taken a task for 2 minutes and gone silent
      And an operator cancels the task "draft"
      When the silent worker answers "late"
      Then the tasks are:
        | id    | status    | result |
        | draft | cancelled |        |

    Example: A cancelled task stays cancelled when its dependency completes
      Given these tasks are queued:
        | id     | depends_on |
        | draft  |            |
        | review | draft      |
      And an operator cancels the task "review"
      When a worker runs what is due
      Then the runner was given "draft"

    Example: A cancelled task can be retried
      Given the task "draft" is queued
      And an operator cancels the task "draft"
      And an operator retries the task "draft"
      When a worker runs what is due
      Then the task "draft" is completed

  Rule: A task that was cancelled while it ran is not run again until that run is over

    Background:
      Given the task "draft" is queued
      And a worker has taken a task for 2 minutes and gone silent
      And an operator cancels the task "draft"
      And an operator retries the task "draft"

    Example: The retry waits while the cancelled run may still go on
      When a worker runs what is due
      Then the tasks are:
        | id    | status | waiting_for |
        | draft | queued | retry       |

    Example: The retry starts once the first worker has stopped
      Given the silent worker answers "late"
      When a worker runs what is due
      Then the task "draft" is completed

  Rule: A completed task stays completed

    Scenario Outline: A completed task stays completed when an operator <acts> it
      Given the task "draft" is queued
      And a worker runs what is due
      When an operator <acts> the task "draft"
      Then the queue refuses with "conflict"
      And the task "draft" is completed

      Examples:
        | acts    |
        | cancels |
        | retries |

  Rule: Only a task that failed or was cancelled can be retried, and only after its dependencies

    Example: A task that is still queued cannot be retried
      Given the task "later" is queued
      When an operator retries the task "later"
      Then the queue refuses with "conflict"

    Example: A task stays failed while another of its dependencies is still cancelled
      Given these tasks are queued:
        | id    | depends_on  |
        | text  |             |
        | photo |             |
        | page  | text, photo |
      And an operator cancels the task "text"
      And an operator cancels the task "photo"
      And an operator retries the task "text"
      When an operator retries the task "page"
      Then the queue refuses with "conflict"
      And the task "page" has failed with "dependency_failed"

    Example: A cancelled task is not revived when its dependency is retried
      Given these tasks are queued:
        | id     | depends_on |
        | draft  |            |
        | review | draft      |
      And an operator cancels the task "review"
      And an operator cancels the task "draft"
      When an operator retries the task "draft"
      Then the tasks are:
        | id     | status    |
        | draft  | queued    |
        | review | cancelled |

    Example: A task that does not exist cannot be cancelled
      When an operator cancels the task "unknown"
      Then the queue refuses with "not_found"
