@interface
Feature: What needs me now
  An operator sees what is waiting, where the money went and why a call was refused,
  and acts on it without a terminal.

  Background:
    Given a console with the operator "desk"
    And the browser signs in as "desk"

  Rule: A verdict is given in the operator's name, on arguments that were in sight

    Scenario Outline: A verdict
      Given the plan "ticket" waits to run "refund" with the note "late"
      And the browser opens "/"
      When the operator presses "<button>"
      Then the console answers 200 with "refund was <status> by desk"
      And the only approval is "<status>"

      Examples:
        | button | status  |
        | Grant  | granted |
        | Deny   | denied  |

    Example: The request expired while the page was open
      Given the plan "ticket" waits to run "refund" with the note "late"
      And the console's clock moves on 1400 minutes
      And the browser signs in as "desk"
      And the console's clock moves on 40 minutes
      When the operator presses "Grant"
      Then the console answers 409 with "has expired"

    Example: Long arguments must be opened before they can be granted
      Given the plan "ticket" waits to run "refund" with a very long note that ends in "the catch"
      And the browser opens "/"
      And the page does not say "Grant"
      When the operator follows "Read all of it to decide"
      Then the page says "the catch" and then "Grant"

  Rule: Text from an agent stays text

    Example: Markup and invisible characters
      Given the plan "<i>&id=x" waits to run "refund" with the note "<b>a\u202eb\u200b"
      And the browser opens "/"
      And the page says "<b>a\u202eb\u200b"
      When the operator follows "<i>&id=x"
      Then the console answers 200 with "Plan <i>&id=x"

  Rule: Plans and budgets show what is spent, held and allowed
    In this console each plan may spend $10.00, and the budget "support" $100.00.

    Scenario Outline: One call has ended and one is running, among the <things>
      Given the plan "ticket" paid $2.00 to "atlas" from the budget "support"
      And the plan "ticket" has a $3.00 call running
      When the browser opens "/console/<things>"
      Then the page says "$2.00 spent · $3.00 held · limit <limit>"

      Examples:
        | things  | limit   |
        | plans   | $10.00  |
        | budgets | $100.00 |

    Example: The plan that worked last comes first
      Given the plan "b" paid $1.00 to "atlas"
      And the console's clock moves on 1 minutes
      And the plan "a" paid $1.00 to "sage"
      And the console's clock moves on 1 minutes
      And the plan "b" paid $2.00 to "atlas"
      When the browser opens "/console/plans"
      Then the page says "$3.00 spent" and then "$1.00 spent"

  Rule: Stopping a plan takes a second step

    Background:
      Given the plan "ticket" paid $2.00 to "atlas"
      And the browser opens "/console/plans"
      And the operator follows "Stop…"

    Example: The first step changes nothing
      When the operator follows "Keep it going"
      Then the page does not say "is stopped"

    Example: The second stops it
      When the operator presses "Stop this plan"
      Then the page says "is stopped" and then "by desk"

  Rule: The audit trail is newest first, and gives the reason for each refusal

    Example: A call that did not fit
      Given the plan "ticket" paid $8.00 to "atlas"
      And the plan "ticket" is refused a $3.00 call
      When the browser opens "/console/plan?id=ticket"
      Then the page says "budget_exhausted" and then "Charged $8.00"
      And the page gives the reason that the agent was given

    Example: An unknown plan
      When the browser opens "/console/plan?id=nothing"
      Then the console answers 404 with "There is no plan"

  Rule: Spend is shown by model, as finally charged

    Scenario Outline: Only the last <period> count
      Given the plan "old" paid $4.00 to "atlas"
      And the console's clock moves on 1500 minutes
      And the browser signs in as "desk"
      And the plan "new" paid $1.00 to "atlas"
      And the plan "new" paid $2.00 to "sage"
      And the browser opens "/console/spend"
      When the operator follows "<period>"
      Then the page says "<spend>"

      Examples:
        | period   | spend                  |
        | 24 hours | sage $2.00 atlas $1.00 |
        | 7 days   | atlas $5.00 sage $2.00 |

    Example: The period is a day unless another is chosen
      Given the plan "old" paid $4.00 to "atlas"
      And the console's clock moves on 1500 minutes
      And the browser signs in as "desk"
      When the browser opens "/console/spend"
      Then the page says "Nothing was spent in this period."

    Example: A late settlement corrects a charge for an expired hold
      Given the plan "ticket" has a $3.00 call running
      And the console's clock moves on 120 minutes
      And the browser opens "/console/plan?id=ticket"
      And the browser opens "/console/spend"
      And the page says "atlas $3.00"
      And that running call turns out to have cost $0.25
      When the browser opens "/console/spend"
      Then the page says "atlas $0.25"
      And the page does not say "$3.00"

  Rule: Every list is paged, and leaves nothing out

    Scenario Outline: More than a page
      Given the console has 45 <things>
      When the browser opens "<path>"
      Then paging on shows each of the 45 once, over <pages> pages

      Examples:
        | things        | path                    | pages |
        | approvals     | /                       | 5     |
        | plans         | /console/plans          | 3     |
        | budgets       | /console/budgets        | 3     |
        | tasks         | /console/tasks          | 3     |
        | tasks         | /console/tasks?show=due | 3     |
        | audit entries | /console/plan?id=long   | 3     |

  Rule: An outage is said plainly

    Example: The store is down
      Given the store is down
      When the browser opens "/"
      Then the console answers 503 with "store is unavailable"
