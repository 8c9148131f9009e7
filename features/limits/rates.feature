Feature: Rate limits
  One agent in a hurry can use up what a provider allows everyone, however little it spends.
  So a budget can count calls and tokens too, and a call that must wait is told for how long.

  Background:
    Given the policy says:
      """
      models:
        atlas: { max_output_tokens: 64000, price: { input: 1, output: 4 } }
      routing: { default_model: atlas }
      budgets:
        burst: { max_calls: 3, max_tokens: 10000, per: minute, each: key }
      """
    And the time is "2026-03-25T12:00:15Z"

  Rule: Calls beyond max_calls wait for the next period

    Example: The third call of a minute is allowed
      Given the agent has made 2 calls
      When the agent makes a call
      Then the call is allowed

    Example: The fourth is told to wait for the rest of the minute
      Given the agent has made 3 calls
      When the agent makes a call
      Then the call is rate limited for 45 seconds
      And no provider was called

    Scenario Outline: After a wait of <wait>, the fourth call is <verdict>
      Given the agent has made 3 calls
      And <wait> pass
      When the agent makes a call
      Then the call is <verdict>

      Examples:
        | wait       | verdict                   |
        | 44 seconds | rate limited for 1 second |
        | 45 seconds | allowed                   |

    Example: Calls that start together are counted together
      When the agent starts 20 calls at once that could each cost $0.01
      Then exactly 3 of them are allowed

    Example: Of two limits that are reached, the longer wait is given
      Given the policy says:
        """
        budgets: { hourly: { max_calls: 3, per: hour, time_zone: Asia/Kolkata, when: true } }
        """
      And the agent has made 3 calls
      When the agent makes a call
      Then the call is rate limited for 1785 seconds
      And the call is refused by the budget "hourly"

    Example: A count that never renews is exhausted
      Given the policy says:
        """
        budgets: { burst: { per: total } }
        """
      And the agent has made 3 calls
      When the agent makes a call
      Then the call is refused with "budget_exhausted"

  Rule: A task waits for the next period, and loses no attempt

    Background:
      Given the agent has made 3 calls
      And the task "draft" is queued

    Example: The task stays in the queue
      When a worker runs what is due
      Then the tasks are:
        | id    | status | attempts | waiting_for |
        | draft | queued | 0        | rate        |

    Example: The task runs in the next minute
      Given a worker runs what is due
      When a worker runs what is due 45 seconds later
      Then the task "draft" is completed

  Rule: Each key has a rate of its own

    Example: Replay counts by the key that made each call
      Given the agent has made 3 calls
      And the policy says:
        """
        budgets: { burst: { max_calls: 2 } }
        """
      When the traffic is replayed
      Then 1 of 3 calls would change

    @in-process
    Example: One key's calls take nothing from another's rate
      Given the agent has made 3 calls
      And the agent's key is named "night-shift"
      When the agent makes a call
      Then the call is allowed

    @in-process
    Scenario Outline: A task counts for the key that queued it, so the task of "<key>" is <status>
      Given the agent's key is named "first"
      And the agent has made 3 calls
      And the agent's key is named "<key>"
      And the task "draft" is queued
      And the agent's key is named "worker"
      When a worker runs what is due
      Then the tasks are:
        | id    | status   |
        | draft | <status> |

      Examples:
        | key    | status    |
        | first  | queued    |
        | second | completed |

  Rule: Tokens are held like money, and counted as they were used

    Background:
      Given the agent starts a call to "atlas" with 6,000 tokens in and up to 2,000 out

    Example: Tokens of a running call are not free
      When the agent starts a call to "atlas" with 2,000 tokens in and up to 1 out
      Then the call is refused with "budget_held"

    Scenario Outline: After 6,100 tokens, a call of <input> in and 900 out <outcome>
      Given the running call ends after 6,000 tokens in and 100 out
      When the agent starts a call to "atlas" with <input> tokens in and up to 900 out
      Then the call <outcome>

      Examples:
        | input | outcome                            |
        | 3,000 | is allowed                         |
        | 3,001 | is rate limited for 45 seconds     |
        | 9,101 | is refused with "budget_exhausted" |

    Example: A call that failed at no cost gives its tokens back
      Given the running call fails at no cost
      When the agent starts a call to "atlas" with 9,000 tokens in and up to 1,000 out
      Then the call is allowed

    Example: A call that reports no usage keeps its tokens
      Given the running call ends at a cost of $0.01
      When the agent starts a call to "atlas" with 2,000 tokens in and up to 1 out
      Then the call is rate limited for 45 seconds

    Example: A call with no output limit gets one that fits
      Given the running call fails at no cost
      When the agent starts a call to "atlas" with 2,000 tokens in and no output limit
      Then the call's output is limited to 4,000 tokens
