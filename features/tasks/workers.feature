@in-process
Feature: What a worker takes from the queue
  A worker takes several tasks at once, each for a lease of two minutes here, and holds the money for their calls.
  It leaves what cannot run yet. Here 10,000 tokens out cost $1.00.

  Background:
    Given the provider "main" speaks the "openai" API
    And these models:
      | model | provider | longest output | input price | output price |
      | atlas | main     | 10,000         | $0          | $100         |
    And the policy's default model is "atlas"

  Rule: A lease lasts for as long as its worker renews it

    Background:
      Given the task "draft" is queued
      And an idle worker takes all that it can

    Scenario Outline: <time> after a renewal, another worker takes <taken>
      Given 1 minute passes
      And the first worker on "draft" can renew its lease
      And <time> pass
      When an idle worker takes all that it can
      Then it has taken <taken>

      Examples:
        | time        | taken   |
        | 119 seconds | nothing |
        | 121 seconds | "draft" |

    Example: A worker whose task was taken over cannot renew its lease
      Given 121 seconds pass
      When an idle worker takes all that it can
      Then the first worker on "draft" cannot renew its lease

    Example: A worker that is interrupted gives the task back, and the attempt does not count
      When the first worker on "draft" is interrupted
      Then the tasks are:
        | id    | status | attempts | waiting_for |
        | draft | queued | 0        |             |

    Scenario Outline: <time> after a provider asked for 30 seconds, a worker takes <taken>
      Given the provider tells the worker on "draft" to try again in 30 seconds
      And <time> pass
      When an idle worker takes all that it can
      Then it has taken <taken>

      Examples:
        | time       | taken   |
        | 29 seconds | nothing |
        | 31 seconds | "draft" |

  Rule: A task that was cancelled while it ran is not run again until that run is over

    Background:
      Given the task "draft" is queued
      And an idle worker takes all that it can
      And an operator cancels the task "draft"
      And an operator retries the task "draft"

    Example: The retry waits while the cancelled run may still go on
      When an idle worker takes all that it can
      Then it has taken nothing
      And the tasks are:
        | id    | status | waiting_for |
        | draft | queued | retry       |

    Example: The retry starts once the first worker has stopped
      Given the first worker on "draft" cannot renew its lease
      And the first worker on "draft" is interrupted
      When an idle worker takes all that it can
      Then it has taken "draft"

    Example: A worker from before the cancelled run does not end the wait
      Given 121 seconds pass
      And an idle worker takes all that it can
      And an operator cancels the task "draft"
      And an operator retries the task "draft"
      And the first worker on "draft" is interrupted
      When an idle worker takes all that it can
      Then it has taken nothing

  Rule: A task whose worker died may be the cause, so it runs alone from then on

    Background:
      Given the task "heavy" is queued
      And an idle worker takes all that it can
      And 121 seconds pass

    Scenario Outline: With another task of priority <priority>, <worker> worker takes <taken>
      Given these tasks are queued:
        | id    | priority   |
        | light | <priority> |
      When <worker> worker takes all that it can
      Then it has taken <taken>

      Examples:
        | priority | worker  | taken   |
        | -1       | an idle | "heavy" |
        | -1       | a busy  | nothing |
        | 1        | an idle | "light" |

  Rule: A task is taken only if its call fits beside those that are running

    Background:
      Given a plan "monday" with these guardrails:
        | max_cost | $1.00 |
      And these tasks are queued:
        | id     | plan_id | max_output_tokens |
        | first  | monday  | 6,000             |
        | second | monday  | 6,000             |
        | third  | monday  | 4,000             |

    Example: A task that does not fit waits, and a smaller one goes ahead
      When a busy worker takes all that it can
      Then it has taken "first, third"
      And the tasks are:
        | id     | status  | attempts | waiting_for |
        | first  | running | 1        |             |
        | second | queued  | 0        | money       |
        | third  | running | 1        |             |

    Example: A task that waited for held money fails once that money is spent
      Given a busy worker takes all that it can
      And the call of the first worker on "first" costs $0.60
      When a worker looks at the tasks that wait for money
      Then the task "second" has failed with "budget_exhausted"

  Rule: A task that waits for a rate is on record once, however long it waits

    Example: A second refusal for the same rate is not recorded
      Given the policy says:
        """
        budgets: { burst: { max_calls: 1, per: minute, when: true } }
        """
      And these tasks are queued:
        | id     |
        | first  |
        | second |
        | third  |
      And an idle worker takes all that it can
      And 1 minute passes
      When an idle worker takes all that it can
      Then it has taken "second"
      And the audit trail of "task:second" reads:
        | event_type | result  |
        | call       | denied  |
        | call       | allowed |
      And the audit trail of "task:third" reads:
        | event_type | result |
        | call       | denied |

  Rule: A task records the model that really answered

    Scenario Outline: A task that was routed to "atlas" is answered by "<model>"
      Given the task "draft" is queued
      And an idle worker takes all that it can
      When the first worker on "draft" gets its answer from "<model>"
      Then the task "draft" is completed by "<model>"
      And the routing of the task "draft" mentions "<reason>"

      Examples:
        | model | reason          |
        | atlas | worker default  |
        | wren  | was unavailable |

  Rule: A task's dependants all learn of its end, however many they are

    Background:
      Given the task "first" is queued
      And an idle worker takes all that it can
      And 500 further tasks depend on "first"
      And these tasks are queued:
        | id     | depends_on | priority |
        | second | first      | 9        |

    Example: The 501st dependant of a cancelled task fails too
      When an operator cancels the task "first"
      Then the task "second" has failed with "dependency_failed"

    Example: A cancelled task with many dependants of its own still learns that its dependency has completed
      Given 501 further tasks depend on "second"
      And an operator cancels the task "second"
      And the first worker on "first" gets its answer from "atlas"
      And an idle worker takes all that it can
      And an operator retries the task "second"
      When an idle worker takes all that it can
      Then the task "second" is among those that it has taken

  Rule: One customer's task that waits for money does not hold up another's

    Example: The second customer's money comes free first
      Given the policy says:
        """
        labels: [customer]
        budgets: { customers: { max_cost: 1, each: customer } }
        """
      And a program adds the tasks [{ id: a1, prompt: Go, labels: { customer: a } }, { id: a2, prompt: Go, labels: { customer: a }, max_output_tokens: 6000 }]
      And a program adds the tasks [{ id: b1, prompt: Go, labels: { customer: b } }, { id: b2, prompt: Go, labels: { customer: b }, max_output_tokens: 6000 }]
      And an idle worker takes all that it can
      And the call of the first worker on "b1" costs $0.10
      When a worker looks at the tasks that wait for money
      Then the tasks are:
        | id | status  |
        | a1 | running |
        | a2 | queued  |
        | b1 | running |
        | b2 | running |
