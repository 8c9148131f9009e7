Feature: Budgets for the company, a team and each customer
  One customer must not use up a team's money, nor one team the company's.
  A budget with "when" or "each" applies by itself, and a call must fit every budget that applies to it.

  Background:
    Given the policy says:
      """
      labels: [team, customer]
      budgets:
        company: { max_cost: 10, per: month, when: true }
        claims: { max_cost: 5, per: week, time_zone: Europe/Berlin, when: labels.team == "claims" }
        customer_day: { max_cost: 2, per: day, each: customer }
        pilot: { max_cost: 3 }
      """
    And the time is "2026-03-25T12:00:00Z"

  Rule: A call is charged to every budget that applies, and to no other

    Example: One call draws on four budgets
      Given the label "team" is "claims"
      And the label "customer" is "anna"
      And the agent's calls are charged to the budget "pilot"
      When the agent makes a call that could cost $1.50
      Then the budget "company" has $8.50 left
      And the budget "claims" has $3.50 left
      And the budget "customer_day" has $0.50 left for "anna"
      And the budget "customer_day" has $2.00 left for "ben"
      And the budget "pilot" has $1.50 left

    Example: A call with no labels draws on the company's alone
      When the agent makes a call that could cost $9.50
      Then the budget "company" has $0.50 left
      And the budget "claims" has $5.00 left
      And the budget "pilot" has $3.00 left

    Example: A budget that is named and also applies by itself is charged once
      Given the agent's calls are charged to the budget "company"
      When the agent makes a call that could cost $1.00
      Then the budget "company" has $9.00 left

    Example: Calls that name a budget and lack its label share one allowance
      Given the agent's calls are charged to the budget "customer_day"
      And the agent has spent $2.00
      And a new plan
      When the agent makes a call
      Then the call is refused by the budget "customer_day"

    Example: A condition that cannot be evaluated refuses
      Given the policy says:
        """
        budgets: { claims: { when: int(labels.team) > 3 } }
        """
      And the label "team" is "claims"
      When the agent makes a call
      Then the call is refused with "rule_error"
      And no provider was called

  Rule: The tightest budget refuses, and says when it renews

    Example: A customer's day is spent, and nothing is held elsewhere
      Given the label "customer" is "anna"
      And the agent has spent $1.50
      When the agent makes a call that could cost $0.51
      Then the call is refused by the budget "customer_day"
      And the refusal mentions '"anna"'
      And the refusal mentions "renews at 2026-03-26T00:00:00Z"
      And the budget "company" has $8.50 left

    Example: A new customer has no money once the company has none
      Given the agent has spent $9.50
      And a new plan
      And the label "customer" is "ben"
      When the agent makes a call that could cost $1.00
      Then the call is refused by the budget "company"
      And the refusal mentions "renews at 2026-04-01T00:00:00Z"

    Example: A week ends on Monday, also when the clocks have changed
      Given the label "team" is "claims"
      And the agent has spent $5.00
      When the agent makes a call
      Then the refusal mentions "renews at 2026-03-29T22:00:00Z"

    Scenario Outline: At <time>, the team's week has <left> left
      Given the label "team" is "claims"
      And the agent has spent $5.00
      When the time is "<time>"
      Then the budget "claims" has <left> left

      Examples:
        | time                 | left  |
        | 2026-03-29T21:59:59Z | $0.00 |
        | 2026-03-29T22:00:00Z | $5.00 |

    Example: A new customer's first burst is bounded
      Given the label "customer" is "newcomer"
      When the agent starts 20 calls at once that could each cost $0.30
      Then exactly 6 of them are allowed

  Rule: The end of a call reaches every budget

    Background:
      Given the label "customer" is "anna"

    Example: What a call did not use comes back
      Given $2.00 is held for a call that is still running
      When the running call ends at a cost of $0.40
      Then the budget "company" has $9.60 left
      And the budget "customer_day" has $1.60 left for "anna"

    Example: A call that runs over midnight takes nothing from the new day
      Given the time is "2026-03-25T23:59:00Z"
      And $1.00 is held for a call that is still running
      And 2 minutes pass
      And the agent has spent $0.25
      When the running call ends at a cost of $0.60
      Then the budget "customer_day" has $1.75 left for "anna"
      And the budget "company" has $9.15 left

  Rule: Recorded traffic can be tried under a new budget

    Background: One customer spent $2.00 in two calls, and another $1.00
      Given the label "customer" is "anna"
      And the agent has spent $1.00
      And the agent has spent $1.00
      And a new plan
      And the label "customer" is "ben"
      And the agent has spent $1.00

    Scenario Outline: An allowance of $<allowance> a day would have refused <refused> of the calls
      Given the policy now says:
        """
        budgets: { customer_day: { max_cost: <allowance> } }
        """
      When the traffic is replayed
      Then <refused> of 3 calls would change

      Examples:
        | allowance | refused |
        | 2.00      | 0       |
        | 1.99      | 1       |

  Rule: Each period ends by the calendar

    Scenario Outline: A rate per <period> in <zone> that is reached at <time> renews in <seconds> seconds
      Given the policy says:
        """
        budgets: { once: { max_calls: 1, per: <period>, time_zone: <zone>, when: true } }
        """
      And the time is "<time>"
      And the agent has made 1 call
      When the agent makes a call
      Then the call is rate limited for <seconds> seconds

      Examples:
        | period | zone          | time                 | seconds   |
        | hour   | UTC           | 2026-03-25T12:10:00Z | 3,000     |
        | day    | UTC           | 2026-03-25T23:59:30Z | 30        |
        | day    | Europe/Berlin | 2026-03-28T23:00:00Z | 82,800    |
        | week   | UTC           | 2026-03-30T00:00:00Z | 604,800   |
        | month  | UTC           | 2026-12-01T00:00:00Z | 2,678,400 |

    Example: A machine whose clock is behind charges its own day
      Given the policy says:
        """
        budgets: { daily: { max_cost: 1, per: day, when: true } }
        """
      And the time is "2026-03-26T00:00:00Z"
      And the agent has spent $1.00
      And the time is "2026-03-25T23:59:59Z"
      When the agent makes a call that could cost $1.00
      Then the call is allowed

    Example: A call that ends in the next week frees none of that week's money
      Given the label "team" is "claims"
      And the time is "2026-03-29T21:59:00Z"
      And $1.00 is held for a call that is still running
      And 2 minutes pass
      When the running call ends at a cost of $0.50
      Then the budget "claims" has $5.00 left

    Example: A machine whose clock is behind charges its own month
      Given the time is "2026-04-01T00:00:00Z"
      And the agent has spent $10.00
      And the time is "2026-03-31T23:59:59Z"
      When the agent makes a call that could cost $10.00
      Then the call is allowed
