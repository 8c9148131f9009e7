Feature: Adding tasks
  Half a batch is worse than none: it runs, costs money, and cannot simply be sent again.
  A batch is checked whole, then queued whole.

  Background:
    Given the policy says:
      """
      models: { atlas: { price: { input: 0, output: 100 } } }
      routing: { default_model: atlas }
      """

  Rule: A batch is queued whole or not at all, with every fault named by line

    Example: A task may depend on one further down
      When these tasks are added:
        | id     | depends_on |
        | review | draft      |
        | draft  |            |
      Then the tasks are:
        | id     | status | attempts | waiting_for  |
        | draft  | queued | 0        |              |
        | review | queued | 0        | dependencies |

    Example: A task may depend on one from an earlier batch
      Given the task "draft" is queued
      When these tasks are added:
        | id     | depends_on |
        | review | draft      |
      Then the queue answers with "review"

    Example: A batch with faults of several kinds has each named by line
      When these tasks are added:
        | id     | depends_on |
        | draft  |            |
        | review | daft       |
        | draft  | review     |
        | loop   | loop       |
      Then the tasks are refused for these faults:
        | line | code               |
        | 2    | unknown_dependency |
        | 3    | duplicate_id       |
        | 4    | cycle              |
      And there is no task

    Example: A missing prompt and a priority in words do not hide an unknown dependency
      When these tasks are added:
        | id     | prompt   | priority | depends_on |
        | draft  |          |          |            |
        | review | Read it. | urgent   |            |
        | print  | Print it | 1        | nowhere    |
      Then the tasks are refused for these faults:
        | line |
        | 1    |
        | 2    |
        | 3    |
      And there is no task

    Example: Depending on a faulty line is no second fault
      When these tasks are added:
        | id     | prompt   | depends_on |
        | draft  |          |            |
        | review | Read it. | draft      |
      Then the tasks are refused for these faults:
        | line | code        |
        | 1    | missing_key |

  Rule: Sending a task again never runs it again

    Background:
      Given these tasks are queued:
        | id    | prompt    | idempotency_key |
        | draft | Write it. | order-7         |
      And a worker runs what is due

    Example: The same key with the same content gives the first task
      When these tasks are added:
        | prompt    | idempotency_key |
        | Write it. | order-7         |
      Then the queue answers with "draft"
      And the tasks are:
        | id    | status    | attempts |
        | draft | completed | 1        |

    Example: The same key with other content is refused
      When these tasks are added:
        | prompt     | idempotency_key |
        | Read it.   | order-8         |
        | Delete it. | order-7         |
      Then the tasks are refused for these faults:
        | line | code                 |
        | 2    | idempotency_conflict |
      And the tasks are:
        | prompt    |
        | Write it. |

    Example: A batch that uses one new key for two different tasks is refused
      When these tasks are added:
        | prompt     | idempotency_key |
        | Read it.   | order-8         |
        | Delete it. | order-8         |
      Then the tasks are refused for these faults:
        | line | code                 |
        | 2    | idempotency_conflict |
      And the tasks are:
        | prompt    |
        | Write it. |

    Example: The same id with the same content is harmless
      When these tasks are added:
        | id    | prompt    | idempotency_key |
        | draft | Write it. | order-7         |
      Then the tasks are:
        | id    | status    | attempts |
        | draft | completed | 1        |

    Example: The same id with other content is refused
      When these tasks are added:
        | id    | prompt     |
        | draft | Delete it. |
      Then the tasks are refused for these faults:
        | line | code         |
        | 1    | duplicate_id |
      And the tasks are:
        | prompt    |
        | Write it. |

  Rule: What makes a task the same is its content, not how it is written

    Example: A task whose dependencies come in another order is the same task
      Given these tasks are queued:
        | id   | depends_on |
        | a    |            |
        | b    |            |
        | page | a, b       |
      When these tasks are added:
        | id   | depends_on |
        | page | b, a, b    |
      Then the queue answers with "page"

    Example: A task may depend on a repeat under the repeat's own id
      Given these tasks are queued:
        | id    | idempotency_key |
        | first | today           |
      When these tasks are added:
        | id    | idempotency_key | depends_on |
        | again | today           |            |
        | page  |                 | again      |
      Then the tasks are:
        | id    | depends_on |
        | first | []         |
        | page  | ["first"]  |

    Example: A key that comes with a repeat then stands for that task
      Given the task "first" is queued
      And these tasks are queued:
        | id    | idempotency_key |
        | first | today           |
      When these tasks are added:
        | id    | idempotency_key |
        | again | today           |
      Then the queue answers with "first"

  Rule: Tasks may not depend on each other in a cycle

    Example: Three tasks that depend on each other in a cycle are refused
      When these tasks are added:
        | id   | depends_on |
        | free |            |
        | egg  | hen        |
        | hen  | nest       |
        | nest | egg        |
      Then the queue refuses with "invalid_request"
      And the refusal mentions "cycle"
      And there is no task

    Example: Each cycle is named once, and not for a task that only depends on it
      When these tasks are added:
        | id     | depends_on |
        | free   |            |
        | chick  | egg        |
        | egg    | free, hen  |
        | hen    | egg        |
        | omelet | egg        |
        | loop   | loop       |
      Then the tasks are refused for these faults:
        | line | code  |
        | 3    | cycle |
        | 6    | cycle |

    Example: Two paths to the same task are no cycle
      When these tasks are added:
        | id    | depends_on  |
        | join  | left, right |
        | left  | root        |
        | right | root        |
        | root  |             |
      Then the queue answers with "join, left, right, root"
