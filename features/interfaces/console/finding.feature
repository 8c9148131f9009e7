@interface
Feature: Finding a plan or a task in the console
  Among hundreds, the operator looks for the one that is expensive, was refused or has failed.

  Background:
    Given a console with the operator "desk"
    And the browser signs in as "desk"

  Rule: Plans can be sorted, searched and filtered
    In this console each plan may spend $10.00.

    Background:
      Given the plan "Ticket-41" paid $9.00 to "atlas"
      And the plan "Ticket-41" is refused a $2.00 call
      And the console's clock moves on 1 minutes
      And the agent "bob" paid $7.99 in the plan "digest"
      And the console's clock moves on 1 minutes
      And the plan "ticket-52" paid $8.00 to "atlas"
      And the plan "ticket-52" waits to run "refund" with the note "late"

    Scenario Outline: <which>
      When the browser opens "/console/plans?<query>"
      Then the page lists "<plans>"

      Examples:
        | which                            | query         | plans                        |
        | The latest first                 |               | ticket-52, digest, Ticket-41 |
        | The dearest first                | sort=spend    | Ticket-41, ticket-52, digest |
        | Part of an id, in either case    | q=KET-4       | Ticket-41                    |
        | Those of one key                 | key=bob       | digest                       |
        | Refused, which a wait is not     | show=refused  | Ticket-41                    |
        | At 80% of a limit, but not below | show=near     | ticket-52, Ticket-41         |
        | Two conditions at once           | q=t&key=bob   | digest                       |

    Example: A plan that is close to its limit is marked
      When the browser opens "/console/plans?q=41"
      Then the page says "90% of its limit"

  Rule: A plan that spends while the operator pages is not lost

    Scenario Outline: It moves up from the last page, in the order of <order>
      Given the plan "busy" paid $0.50 to "atlas"
      And the console's clock moves on 1 minutes
      And the console has 45 plans
      And the browser opens "/console/plans?sort=<order>"
      And the console's clock moves on 1 minutes
      And the plan "busy" paid $2.00 to "atlas"
      When the operator follows "Next page"
      Then the page says "Active since you turned the page" and then "busy"

      Examples:
        | order    |
        | activity |
        | spend    |

  Rule: A plan's page shows its children, and what became of each call

    Example: Children, and not the children of a plan with a similar id
      Given the plan "search" is a child of "trip"
      And the plan "booking" is a child of "trip"
      And the plan "other" is a child of "trip2"
      When the browser opens "/console/plan?id=trip"
      Then the page lists "booking, search"

    Example: A trail that was pruned says so
      Given the plan "ticket" paid $1.00 to "atlas"
      And the console's clock moves on 2 minutes
      And history older than 1 minute is pruned
      When the browser opens "/console/plan?id=ticket"
      Then the page says "$1.00 spent" and then "2 older entries were pruned"

    Example: A call that waits for approval is not shown as refused
      Given the plan "ticket" waits to run "refund" with the note "late"
      When the browser opens "/console/plan?id=ticket"
      Then the page says "Waiting"
      And the page does not say "Refused"

    Example: A provider's failure is shown as one
      Given "main" will answer 500 with:
        """
        {"error": {"message": "Broken."}}
        """
      And the agent "bob" has asked "atlas" in the plan "ticket"
      When the browser opens "/console/plan?id=ticket"
      Then the page says "Failed" and then "provider"

  Rule: Tasks are counted and filtered by status, and a failed one can be retried

    Background:
      Given the task "broken" has failed
      And the console has 45 tasks
      And the browser opens "/console/tasks"

    Example: The failed one is a click away
      Given the page says "All (46)" and then "Queued (45)"
      When the operator follows "Failed (1)"
      Then the page lists "broken"

    Example: Retry queues it again
      Given the operator follows "Failed (1)"
      When the operator presses "Retry"
      Then the page says "The task broken is queued" and then "Failed (0)"

    Example: Part of an id
      When the browser opens "/console/tasks?q=m-44"
      Then the page lists "item-44"

  Rule: A browser is never shown raw JSON

    Scenario Outline: <address>
      Given the browser sends "accept" as "text/html"
      When the browser opens "<address>"
      Then the console answers <status> with "Back to the console"

      Examples:
        | address          | status |
        | /console/nothing | 404    |
        | /console/grant   | 404    |
        | /console/%zz     | 404    |
        | /metrics         | 401    |
