Feature: What was spent
  A platform team can say who spent what, and when, to the last digit.

  Background:
    Given the policy says:
      """
      labels: [team, customer]
      budgets:
        company: { max_cost: 100, per: month, when: true }
        customer_day: { max_cost: 2, per: day, each: customer }
      """
    And the time is "2026-03-01T23:59:59Z"
    And the label "team" is "claims"
    And the agent has spent $0.000000000000000001
    And the time is "2026-03-02T00:00:00Z"
    And a new plan
    And the label "customer" is "anna"
    And the agent has spent $0.20
    And $1.00 is held for a call that is still running

  Rule: Spend is grouped, with estimates told apart

    Example: By day and two labels
      Given the running call ends without saying what it used
      Then the spend for "by: [day, team, customer]" is:
        | day        | team   | customer | calls | cost                 | estimated |
        | 2026-03-01 | claims |          | 1     | 0.000000000000000001 | 0.00      |
        | 2026-03-02 | claims | anna     | 2     | 1.20                 | 1.00      |
      And the total spend by "day" equals what the plans have spent

    Example: A call on two budgets counts once in the total
      Then the spend for "by: [budget], since: '2026-03-02'" is:
        | budget       | cost |
        | company      | 0.20 |
        | customer_day | 0.20 |
      And the total spend by "budget" equals what the plans have spent

    Example: The end of a range is left out
      Then the spend for "until: '2026-03-02'" is:
        | calls | cost                 |
        | 1     | 0.000000000000000001 |
      And the audit trail for "until: '2026-03-02'" has 2 entries
      And the audit trail for "since: '2026-03-02'" has 3 entries

    Scenario Outline: Two weeks later, the spend since <since> is <cost>
      Given the running call fails at no cost
      And 14 days pass
      Then the spend for "since: '<since>'" is:
        | cost   |
        | <cost> |

      Examples:
        | since                     | cost                 |
        | 2w                        | 0.20                 |
        | 2 weeks                   | 0.20                 |
        | 14 days                   | 0.20                 |
        | 336 hours                 | 0.20                 |
        | 20160 minutes             | 0.20                 |
        | 20161min                  | 0.200000000000000001 |
        | 2026-03-02T01:00:00+01:00 | 0.20                 |
        | 2026-03-01 23:59:59Z      | 0.200000000000000001 |
        | 2026-03-01T19:00:00-0500  | 0.20                 |

    Scenario Outline: A query that cannot be meant is refused
      Then the spend for "<query>" is refused, mentioning "<words>"

      Examples:
        | query                                    | words             |
        | by: [teem]                               | Did you mean team |
        | since: '2026-02-30'                      | a day in UTC      |
        | since: '2026-03-02T09:00'                | a day in UTC      |
        | since: 'on 2026-03-02'                   | a day in UTC      |
        | since: '2026-03-02T25:00Z'               | a day in UTC      |
        | since: '-7d'                             | a day in UTC      |
        | since: '7 months'                        | a day in UTC      |
        | since: '2026-03-02', until: '2026-03-02' | the next day      |

  Rule: Expiry and correction reach every budget

    Example: An expired hold is charged in full, and then corrected
      Given 10 minutes pass
      Then the total spend by "plan" equals what the plans have spent
      And the budget "customer_day" has been charged $1.20
      When the operator corrects the charge to $0.10 because "The bill"
      Then the budget "customer_day" has $1.70 left for "anna"
      And the budget "company" has been charged $0.300000000000000001

    Example: Correcting yesterday's call gives the customer nothing today
      Given the running call ends without saying what it used
      And 1 day passes
      And the agent has spent $0.50
      When the operator corrects the charge of the first call to $0.10
      Then the budget "customer_day" has $1.50 left for "anna"
      And the budget "company" has been charged $0.800000000000000001

  Rule: Accounts do not pile up as periods pass

    Example: A customer has one account, however many days they call
      Given 1 day passes
      And the agent has spent $0.10
      And 1 day passes
      And the agent has spent $0.10
      Then the store has 2 accounts
