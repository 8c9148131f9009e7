@interface
Feature: What needs me now
  An operator sees what is waiting, where the money went and why a call was refused,
  and acts on it without a terminal.

  Background:
    Given a gateway in front of scripted providers
    And the policy says:
      """
      models:
        atlas: { provider: main, price: { input: 3, output: 15 } }
        sage: { provider: main, price: { input: 3, output: 15 } }
      routing: { default_model: atlas }
      guardrails: { max_cost: 10, required_confirmations: [refund] }
      """
    And the caller has a new operator key "desk"
    And the browser signs in as "desk"

  Rule: A verdict is given in the operator's name

    Scenario Outline: A verdict
      Given the agent works on the plan "ticket"
      And the agent uses the tool "refund" with "note: late"
      And the browser opens "/"
      When the operator presses "<button>"
      Then the status is 200
      And the page contains "refund was <status> by desk"
      And the approvals are:
        | status   |
        | <status> |

      Examples:
        | button | status  |
        | Grant  | granted |
        | Deny   | denied  |

    Example: The request expired while the page was open
      Given the agent works on the plan "ticket"
      And the agent uses the tool "refund" with "note: late"
      And 1400 minutes pass
      And the browser signs in as "desk"
      And 40 minutes pass
      When the operator presses "Grant"
      Then the status is 409
      And the page contains "has expired"

  Rule: Text from an agent stays text

    Example: Markup and invisible characters
      Given the agent works on the plan "<i>&id=x"
      And the agent uses the tool "refund" with 'note: "<b>a\u202eb\u200b"'
      And the browser opens "/"
      And the page contains "<b>a\u202eb\u200b"
      When the operator follows "<i>&id=x"
      Then the status is 200
      And the page contains "Plan <i>&id=x"

  Rule: Plans and budgets show what is spent, held and allowed

    Scenario Outline: One call has ended and one is running, among the <things>
      Given the policy says:
        """
        budgets: { support: { max_cost: 100, per: day } }
        """
      And the agent's calls are charged to the budget "support"
      And the agent works on the plan "ticket"
      And the agent has spent $2.00
      And $3.00 is held for a call that is still running
      When the browser opens "/console/<things>"
      Then the page contains "$2.00 spent · $3.00 held · limit <limit>"

      Examples:
        | things  | limit   |
        | plans   | $10.00  |
        | budgets | $100.00 |

    Example: The plan that worked last comes first
      Given the agent works on the plan "b"
      And the agent has spent $1.00
      And 1 minute passes
      And the agent works on the plan "a"
      And the agent has spent $1.00
      And 1 minute passes
      And the agent works on the plan "b"
      And the agent has spent $2.00
      When the browser opens "/console/plans"
      Then the page contains "$3.00 spent" and then "$1.00 spent"

  Rule: Stopping a plan takes a second step

    Background:
      Given the agent works on the plan "ticket"
      And the agent has spent $2.00
      And the browser opens "/console/plans"
      And the operator follows "Stop…"

    Example: The first step changes nothing
      When the operator follows "Keep it going"
      Then the status is 200
      And the page does not contain "is stopped"

    Example: The second stops it
      When the operator presses "Stop this plan"
      Then the page contains "is stopped" and then "by desk"

  Rule: The audit trail is newest first, and gives the reason for each refusal

    Example: A call that did not fit
      Given the agent works on the plan "ticket"
      And the agent has spent $8.00
      And the agent makes a call that could cost $3.00
      When the browser opens "/console/plan?id=ticket"
      Then the page contains "budget_exhausted" and then "Charged $8.00"
      And the page contains "<refusal>"

    Example: An unknown plan
      When the browser opens "/console/plan?id=nothing"
      Then the status is 404
      And the page contains "There is no plan"

  Rule: Spend is shown by model, as finally charged

    Scenario Outline: Only the last <period> count
      Given the agent works on the plan "old"
      And the agent has spent $4.00
      And 25 hours pass
      And the browser signs in as "desk"
      And the agent works on the plan "new"
      And the agent has spent $1.00
      And the task names the model "sage"
      And the agent has spent $2.00
      And the browser opens "/console/spend"
      When the operator follows "<period>"
      Then the page contains "<spend>"

      Examples:
        | period   | spend                  |
        | 24 hours | sage $2.00 atlas $1.00 |
        | 7 days   | atlas $5.00 sage $2.00 |

    Example: The period is a day unless another is chosen
      Given the agent works on the plan "old"
      And the agent has spent $4.00
      And 25 hours pass
      And the browser signs in as "desk"
      When the browser opens "/console/spend"
      Then the page contains "Nothing was spent in this period."

    Example: A late settlement corrects a charge for an expired hold
      Given the agent works on the plan "ticket"
      And $3.00 is held for a call that is still running
      And 2 hours pass
      And the browser opens "/console/plan?id=ticket"
      And the browser opens "/console/spend"
      And the page contains "atlas $3.00"
      And the running call ends at a cost of $0.25
      When the browser opens "/console/spend"
      Then the page contains "atlas $0.25"
      And the status is 200
      And the page does not contain "$3.00"
