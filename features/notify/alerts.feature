Feature: Budget alerts
  The owner of a budget should hear that it is running out before the agents do.
  One message for each threshold is read. One for each call is muted.

  Background:
    Given the policy says:
      """
      labels: [customer]
      budgets:
        company: { max_cost: 100, per: day, when: true, alert_at_percent: [80, 100] }
      notify: [{ url_env: OPS_URL, events: [budget.alert] }]
      """

  Rule: An alert fires when a budget's spend reaches a threshold

    Example: One cent below the threshold, nobody is told
      When the agent makes a call that could cost $79.99
      Then there is no alert

    Example: Exactly at the threshold, the alert fires
      When the agent makes a call that could cost $80.00
      Then the alerts are:
        | budget  | percent | spent  |
        | company | 80      | $80.00 |

    Example: One call passes two thresholds
      When the agent makes a call that could cost $100.00
      Then the alerts are:
        | percent |
        | 80      |
        | 100     |

    Example: Money that is only held is not spent
      When $90.00 is held for a call that is still running
      Then there is no alert

    Example: A limit on calls counts too
      Given the policy says:
        """
        budgets: { company: { max_calls: 5 } }
        """
      And the agent has made 3 calls
      When the agent makes a call
      Then the budget "company" has alerted at 80 percent

    Example: An alert on calls says how many were made
      Given the policy says:
        """
        budgets: { company: { max_calls: 5 } }
        """
      And the agent has made 3 calls
      When the agent makes a call
      Then the alerts are:
        | percent | calls | max_calls |
        | 80      | 4     | 5         |

    Example: A limit on tokens counts those that were used, and tells of those that are held too
      Given the policy says:
        """
        models: { atlas: { price: { input: 1, output: 1 } } }
        budgets: { company: { max_tokens: 1000 } }
        """
      And the agent starts a call to "atlas" with 40 tokens in and up to 10 out
      And the agent starts a call to "atlas" with 700 tokens in and up to 100 out
      When the running call ends after 700 tokens in and 100 out
      Then the alerts are:
        | percent | tokens | max_tokens |
        | 80      | 850    | 1000       |

    Example: A call that falls silent is charged its hold, and that counts
      Given $90.00 is held for a call that is still running
      And 6 minutes pass
      When the agent makes a call that could cost $20.00
      Then the budget "company" has alerted at 80 percent

  Rule: It fires once for each threshold and period

    Example: Further calls stay above the threshold
      Given the agent has spent $79.00
      And the agent has spent $1.00
      And the agent has spent $1.00
      When the agent makes a call that could cost $1.00
      Then the receiver "OPS_URL" is told of "budget.alert" 1 time

    Example: The next day has its own alert
      Given the agent has spent $80.00
      And 1 day passes
      When the agent makes a call that could cost $80.00
      Then the receiver "OPS_URL" is told of "budget.alert" 2 times

    Example: A raised limit has new thresholds
      Given the agent has spent $80.00
      And the policy says:
        """
        budgets: { company: { max_cost: 200 } }
        """
      When the agent makes a call that could cost $80.00
      Then the alerts are:
        | percent | spent   |
        | 80      | $80.00  |
        | 80      | $160.00 |

  Rule: A budget that turns a call away has reached 100 percent, since the last cents are seldom spent

    Example: Two calls that are turned away make one alert
      Given the agent has spent $70.00
      And the agent makes a call that could cost $31.00
      When the agent makes a call that could cost $31.00
      Then the alerts are:
        | percent | spent  | refused |
        | 100     | $70.00 | true    |

    Example: A refusal that the audit trail leaves out still alerts
      Given the agent has spent $70.00
      And a new plan
      And the agent starts 100 calls at once that could each cost $100.01
      When the agent makes a call that could cost $31.00
      Then the budget "company" has alerted at 100 percent
      And the audit trail has left out these refusals:
        | code             | count |
        | budget_exhausted | 1     |

    Example: A call larger than the whole budget says nothing of its use
      When the agent makes a call that could cost $100.01
      Then there is no alert

    Example: The money is only held, and may come back
      Given $70.00 is held for a call that is still running
      When the agent makes a call that could cost $31.00
      Then there is no alert

    Example: A call with more tokens than the whole budget has says nothing of its use
      Given the policy says:
        """
        models: { atlas: { price: { input: 1, output: 1 } } }
        budgets: { company: { max_tokens: 1000 } }
        """
      When the agent starts a call to "atlas" with 1,000 tokens in and up to 1 out
      Then the call is refused by the budget "company"
      And there is no alert

  Rule: Each customer has alerts of their own

    Background:
      Given the policy says:
        """
        budgets:
          customer_hour: { max_cost: 2, per: hour, each: customer, alert_at_percent: [50] }
        """
      And the label "customer" is "anna"
      And the agent has spent $1.00

    Example: Another customer reaches the threshold
      Given a new plan
      And the label "customer" is "ben"
      When the agent makes a call that could cost $1.00
      Then the alerts are:
        | value |
        | anna  |
        | ben   |

    Example: The same customer spends more, and again in the next hour
      Given the agent has spent $0.50
      And 1 hour passes
      When the agent makes a call that could cost $1.20
      Then the alerts are:
        | value | spent |
        | anna  | $1.00 |
        | anna  | $1.20 |

  Rule: Replay says which alerts a policy would have fired, and tells nobody

    Background:
      Given the agent has spent $60.00
      And 1 day passes
      And the agent has spent $60.00

    Example: A threshold of 60 percent would have fired on both days
      Given the policy now says:
        """
        budgets: { company: { alert_at_percent: [60, 80] } }
        """
      When the traffic is replayed
      Then the alerts would be:
        | budget  | percent | count |
        | company | 60      | 2     |
      And nobody is told of anything

    Example: A threshold of 61 percent would not have fired
      Given the policy now says:
        """
        budgets: { company: { alert_at_percent: [61] } }
        """
      When the traffic is replayed
      Then the alerts would be:
        | budget | percent |
