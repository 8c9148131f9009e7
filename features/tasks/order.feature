Feature: The order of work
  Urgent work goes first, and nothing starts before what it builds on is there.
  A task that fails takes with it only those that needed it.

  Background:
    Given the policy says:
      """
      models: { atlas: { price: { input: 0, output: 100 } } }
      routing: { default_model: atlas }
      """

  Rule: Higher priority runs first, then the oldest

    Example: Tasks run from the highest priority to the lowest
      Given these tasks are queued:
        | id      | priority |
        | someday | -1       |
        | usual   |          |
        | soon    | 9        |
        | now     | 10       |
      When a worker runs what is due
      Then the runner was given "now, soon, usual, someday"

    Example: Equal priorities run in the order of adding
      Given these tasks are queued:
        | id    |
        | zebra |
        | mole  |
      And 1 second passes
      And the task "ant" is queued
      When a worker runs what is due
      Then the runner was given "zebra, mole, ant"

    Example: Several workers share the queue, and no task runs twice
      Given these tasks are queued:
        | id |
        | a  |
        | b  |
        | c  |
      When 4 workers run what is due at once
      Then the tasks are:
        | id | status    | attempts | result |
        | a  | completed | 1        | done   |
        | b  | completed | 1        | done   |
        | c  | completed | 1        | done   |

  Rule: A task runs only after all of its dependencies have completed

    Example: Priority does not jump a dependency
      Given these tasks are queued:
        | id     | priority | depends_on   |
        | print  | 9        | text, photos |
        | text   | 1        |              |
        | photos | 0        |              |
      When a worker runs what is due
      Then the runner was given "text, photos, print"

    Example: A task waits while one of its two dependencies has not completed
      Given these tasks are queued:
        | id     | depends_on   |
        | text   |              |
        | photos |              |
        | print  | text, photos |
      And the runner breaks down on "photos" 1 time
      When a worker runs what is due
      Then the runner was given "text, photos"

    Example: A task runs when its dependency completed before it was added
      Given the task "draft" is queued
      And a worker runs what is due
      And these tasks are queued:
        | id     | depends_on |
        | review | draft      |
      When a worker runs what is due
      Then the task "review" is completed

    Example: A task that is added later still waits for all of its dependencies
      Given these tasks are queued:
        | id    | depends_on  |
        | text  |             |
        | photo |             |
        | page  | text, photo |
      And these tasks are queued:
        | id    | depends_on  |
        | index | text        |
        | cover | text, photo |
      And the runner breaks down on "photo" 1 time
      When a worker runs what is due
      Then the tasks are:
        | id    | status    | waiting_for  |
        | cover | queued    | dependencies |
        | index | completed |              |
        | page  | queued    | dependencies |
        | photo | queued    | retry        |
        | text  | completed |              |

  Rule: A failed dependency fails its dependants, with the reason, and stalls nothing else

    Background:
      Given these tasks are queued:
        | id     | depends_on |
        | draft  |            |
        | review | draft      |
        | send   | review     |
        | tidy   |            |
      And workers try a task at most 1 time
      And the runner breaks down on "draft" 1 time

    Example: A failure runs down a chain of dependants
      When a worker runs what is due
      Then the tasks are:
        | id     | status    | error_code        |
        | draft  | failed    | runner_failed     |
        | review | failed    | dependency_failed |
        | send   | failed    | dependency_failed |
        | tidy   | completed |                   |
      And the error of the task "review" mentions "draft"
      And the error of the task "review" mentions "broke down"
      And the runner was given "draft, tidy"

    Example: A task fails when its dependency failed before it was added
      Given a worker runs what is due
      And these tasks are queued:
        | id   | depends_on |
        | late | draft      |
      When a worker runs what is due
      Then the task "late" has failed with "dependency_failed"

    Example: Retrying a task revives those that failed for it
      Given a worker runs what is due
      And an operator retries the task "draft"
      When a worker runs what is due
      Then the runner was given "draft, tidy, draft, review, send"
      And the task "send" is completed

    Example: A task that depends on a cancelled one fails as it is added, with no worker
      Given the task "lost" is queued
      And an operator cancels the task "lost"
      When these tasks are added:
        | id   | depends_on |
        | late | lost       |
      Then the task "late" has failed with "dependency_failed"
