Feature: Named budgets
  A limit on each plan does nothing against a thousand plans.
  A named budget is shared by all the work that is charged to it, and renews on the team's own calendar.

  Background:
    Given the policy says:
      """
      budgets:
        support: { max_cost: 100, per: day, time_zone: Europe/Berlin }
        research: { max_cost: 100, per: month, time_zone: America/New_York }
        pilot: { max_cost: 100, per: total }
      """

  Rule: All plans on a budget draw on the same money

    Background:
      Given the agent's calls are charged to the budget "support"
      And the agent works on the plan "ticket"
      And the agent has spent $98.00

    Example: Another plan may take the rest of a budget
      Given a new plan
      When the agent makes a call that could cost $2.00
      Then the call is allowed

    Example: Another plan has room of its own, but the budget has not
      Given a plan that may spend $50.00
      When the agent makes a call that could cost $2.01
      Then the call is refused with "budget_exhausted"
      And the refusal mentions '"support"'
      And no provider was called

    Example: A plan's own limit binds when it is tighter than its budget
      Given a plan that may spend $1.00
      When the agent makes a call that could cost $1.50
      Then the call is refused with "budget_exhausted"
      And the refusal mentions "guardrails.max_cost"
      And no provider was called

    Example: Money held for another plan's call is not free in the budget
      Given $2.00 is held for a call that is still running
      And a new plan
      When the agent makes a call that could cost $0.50
      Then the call is refused because only $0.00 is free
      And no provider was called

    Example: A child that names no budget is on its parent's
      Given the agent works on the plan "helper", a child of "ticket"
      And the agent's calls name no budget
      When the agent makes a call that could cost $2.01
      Then the call is refused with "budget_exhausted"
      And no provider was called

    Example: Spending on one budget leaves another untouched
      Given the agent's calls are charged to the budget "pilot"
      When the agent makes a call that could cost $100.00
      Then the call is allowed

  Rule: A budget renews by the day or month of its own time zone

    Scenario Outline: "<budget>" is still spent at <later>
      Given the agent's calls are charged to the budget "<budget>"
      And the time is "2026-03-29T12:00:00Z"
      And the agent has spent $100.00
      And the time is "<later>"
      When the agent makes a call that could cost $1.00
      Then the call is refused with "budget_exhausted"
      And no provider was called

      Examples:
        | budget   | later                     |
        | support  | 2026-03-29T23:59:59+02:00 |
        | research | 2026-03-31T23:59:59-04:00 |
        | pilot    | 2030-01-01T00:00:00Z      |

    Scenario Outline: "<budget>" is renewed at <later>
      Given the agent's calls are charged to the budget "<budget>"
      And the time is "2026-03-29T12:00:00Z"
      And the agent has spent $100.00
      And the time is "<later>"
      When the agent makes a call that could cost $100.00
      Then the call is allowed

      Examples:
        | budget   | later                     |
        | support  | 2026-03-30T00:00:00+02:00 |
        | research | 2026-04-01T00:00:00-04:00 |

    Example: A call that runs over midnight is charged to the day on which it started
      Given the agent's calls are charged to the budget "support"
      And the time is "2026-03-29T23:59:00+02:00"
      And $60.00 is held for a call that is still running
      And 2 minutes pass
      And the running call ends at a cost of $60.00
      When the agent makes a call that could cost $100.00
      Then the call is allowed

  Rule: A budget that the policy does not have pays for nothing

    Example: A call on one of the policy's budgets is charged to it
      Given the agent's calls are charged to the budget "support"
      When the agent makes a call that could cost $1.00
      Then the budget "support" has $99.00 left

    Example: A call on a misspelt budget is refused
      Given the agent's calls are charged to the budget "suport"
      When the agent makes a call
      Then the refusal mentions "Did you mean support?"
      And no provider was called
