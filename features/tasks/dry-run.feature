Feature: A dry run of a batch
  Before a night of work is queued, its owner wants to know what will not run and what the rest could cost.
  A dry run answers that with the checks that a worker would make, and writes nothing.

  Background:
    Given the policy says:
      """
      providers: { main: { api: openai, base_url: "http://127.0.0.1:9/v1" } }
      models:
        atlas: { provider: main, vision: true, price: { input: 0, output: 100 } }
        wren: { provider: main, vision: false, price: { input: 0, output: 10 } }
      routing:
        tiers:
          default: wren
          look: { model: atlas, requires: { vision: true } }
          blind: { model: wren, requires: { vision: true } }
      """

  Rule: A dry run shows each task's model and worst case, or why it is blocked, and writes nothing

    Example: A dry run of a mixed batch shows each task's model or why it is blocked
      When these tasks get a dry run:
        | id      | tier  | max_output_tokens | depends_on |
        | caption | look  | 10,000            |            |
        | tidy    |       | 1,000             |            |
        | sort    | blind | 1,000             |            |
        | file    |       | 1,000             | sort       |
      Then the dry run shows:
        | id      | blocked | code               |
        | caption | false   |                    |
        | tidy    | false   |                    |
        | sort    | true    | capability_blocked |
        | file    | true    | dependency_failed  |
      And the tasks could cost $1.01
      And there is no task
      And there is no plan "task:caption"

    Example: A dry run takes the worker's default into account
      Given the worker's default model is "atlas"
      When these tasks get a dry run:
        | id   | tier  | max_output_tokens |
        | sort | blind | 1,000             |
      Then the dry run shows:
        | id   | model | blocked | worst_case |
        | sort | atlas | false   | 0.10       |

    Example: A task that its plan cannot pay for is blocked
      Given a plan "monday" with these guardrails:
        | max_cost | $1.00 |
      When these tasks get a dry run:
        | id    | tier | plan_id | max_output_tokens |
        | fits  | look | monday  | 10,000            |
        | large | look | monday  | 10,001            |
      Then the dry run shows:
        | id    | blocked | code             |
        | fits  | false   |                  |
        | large | true    | budget_exhausted |
      And the plan "monday" has taken 0 steps

    Example: A dry run shows no cost for a model with no price, and blocks one with no provider
      Given the policy says:
        """
        models: { mystery: { provider: main }, stray: {} }
        """
      When these tasks get a dry run:
        | id     | model   |
        | first  | mystery |
        | second | stray   |
      Then the dry run shows:
        | id     | blocked | worst_case |
        | first  | false   |            |
        | second | true    | 0.00       |

  Rule: A task that would only wait is not blocked

    Example: A dry run counts a task that waits for held money at its worst case
      Given a plan "monday" with these guardrails:
        | max_cost | $1.00 |
      And the agent works on the plan "monday"
      And $0.95 is held for a call that is still running
      When these tasks get a dry run:
        | id    | tier | plan_id | max_output_tokens |
        | draft | look | monday  | 1,000             |
      Then the dry run shows:
        | id    | blocked | code        | worst_case |
        | draft | false   | budget_held | 0.10       |

    Example: A dry run says which task would wait for consent
      Given a model needs consent above $50 per million output tokens
      When these tasks get a dry run:
        | id    | model | max_output_tokens |
        | dear  | atlas | 1,000             |
        | cheap | wren  | 1,000             |
      Then the dry run shows:
        | id    | blocked | code             |
        | dear  | false   | consent_required |
        | cheap | false   |                  |

    Example: A dry run counts a task that waits for a rate at its worst case
      Given the policy says:
        """
        budgets: { burst: { max_calls: 1, per: hour, when: true } }
        """
      And the agent has made 1 call
      When these tasks get a dry run:
        | id    | max_output_tokens |
        | draft | 1,000             |
      Then the dry run shows:
        | id    | blocked | code         | worst_case |
        | draft | false   | rate_limited | 0.01       |

  Rule: A dry run takes the queue as it stands into account

    Example: A dry run finds the faults that adding would
      When these tasks get a dry run:
        | id     | depends_on |
        | review | draft      |
      Then the tasks are refused for these faults:
        | line | code               |
        | 1    | unknown_dependency |

    Example: A dry run blocks a task whose earlier dependency was cancelled
      Given the task "lost" is queued
      And the task "waiting" is queued
      And an operator cancels the task "lost"
      When these tasks get a dry run:
        | id     | depends_on |
        | first  | lost       |
        | second | waiting    |
      Then the dry run shows:
        | id     | blocked | code              |
        | first  | true    | dependency_failed |
        | second | false   |                   |

    Example: A dry run blocks a task whose earlier dependency failed
      Given the task "lost" is queued for the "blind" tier
      And a worker runs what is due
      When these tasks get a dry run:
        | id    | depends_on |
        | first | lost       |
      Then the dry run shows:
        | id    | blocked | worst_case |
        | first | true    | 0.00       |

    Example: A dry run leaves out a task that is queued already
      Given the task "old" is queued
      When these tasks get a dry run:
        | id  |
        | old |
        | new |
      Then the dry run shows:
        | id  |
        | new |
