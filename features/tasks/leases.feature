Feature: Leases
  Workers get killed, so each has its task only for a set time, called a lease.
  A task must then be neither lost nor given two results.

  Background:
    Given the policy says:
      """
      models: { atlas: { price: { input: 0, output: 100 } } }
      routing: { default_model: atlas }
      """
    And workers try a task at most 3 times
    And the task "draft" is queued
    And a worker has taken a task for 2 minutes and gone silent

  Rule: A silent worker's task is taken again after one lease, with the attempt counted

    Example: A task is not taken again while its lease has a second left
      When a worker runs what is due 119 seconds later
      Then the tasks are:
        | id    | status  | attempts |
        | draft | running | 1        |

    Example: A task is taken again once its lease is over
      When a worker runs what is due 121 seconds later
      Then the tasks are:
        | id    | status    | attempts |
        | draft | completed | 2        |

    Example: A task that silences every worker is given up
      Given 121 seconds pass
      And a worker has taken a task for 2 minutes and gone silent
      And 121 seconds pass
      And a worker has taken a task for 2 minutes and gone silent
      When a worker runs what is due 121 seconds later
      Then the task "draft" has failed with "lease_expired"
      And the runner was given "draft, draft, draft"

  Rule: Only the present owner's result is recorded

    Example: A worker's result is recorded while it owns the task
      Given 119 seconds pass
      When the silent worker answers "slow"
      Then the tasks are:
        | id    | status    | result |
        | draft | completed | slow   |

    Example: A late answer does not replace another worker's result
      Given a worker runs what is due 121 seconds later
      When the silent worker answers "stale"
      Then the tasks are:
        | id    | status    | result |
        | draft | completed | done   |

    Example: A late answer is ignored while the task waits for another attempt
      Given the runner breaks down on "draft" 1 time
      And a worker runs what is due 121 seconds later
      When the silent worker answers "stale"
      Then the tasks are:
        | id    | status | result |
        | draft | queued |        |
