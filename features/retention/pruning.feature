Feature: Pruning old history
  A store that keeps everything fills its disk. Old history can go, but what it added up to must stay:
  an agent gains no money and no permission by waiting until its past is forgotten.

  Background:
    Given the policy says:
      """
      retention: { days: 90 }
      labels: [team]
      models: { atlas: { price: { input: 3, output: 15 } } }
      routing: { default_model: atlas }
      budgets:
        pilot: { max_cost: 10, when: true }
        team_hour: { max_cost: 10, per: hour, each: team }
      tools:
        rules:
          - { name: no_mail_after_web, tool: send_email, after: [fetch_page], decision: deny }
          - { name: one_refund_a_claim, tool: refund, args: { claim: string }, more_than: 1, per: args.claim, decision: deny }
          - { name: payments, tool: pay, decision: ask }
      """
    And a plan "ticket" with these guardrails:
      | max_cost | $5.00 |
    And the agent works on the plan "ticket"
    And the label "team" is "claims"
    And the agent has spent $4.00

  Rule: Audit entries go once they are older than the retention

    Example: Old entries go, and later ones stay
      Given 91 days pass
      And the agent has used the tool "search"
      When the retention is applied
      Then the audit trail of "ticket" reads:
        | event_type |
        | tool_call  |
      And the audit chain verifies

    Example: An entry of exactly that age stays
      Given 90 days pass
      When the retention is applied
      Then no audit entry was removed

    Example: A trail that was emptied goes on
      Given 91 days pass
      And the retention is applied
      When the agent makes a call
      Then the plan's whole history reads "call, settlement"
      And the audit chain verifies

    Example: A dry run counts, and removes nothing
      Given 91 days pass
      When the retention gets a dry run
      Then 3 audit entries would be removed
      And the plan's whole history reads "metadata_load, call, settlement"

    Example: Loaded entries are as old as their load, whatever they say
      Given the plan "imported" was loaded with:
        """
        audit_trail:
          entries:
            - { timestamp: '2020-01-01T00:00:00Z', event_type: step, result: allowed }
            - { timestamp: '2099-01-01T00:00:00Z', event_type: step, result: allowed }
        """
      And 91 days pass
      And the plan "recent" was loaded with:
        """
        audit_trail: { entries: [{ timestamp: '2020-01-01T00:00:00Z', event_type: step, result: allowed }] }
        """
      When the retention is applied
      Then the audit trail of "imported" is empty
      And the audit trail of "recent" reads:
        | event_type |
        | step       |

  Rule: Spent money stays spent

    Background:
      Given 91 days pass
      And the retention is applied

    Example: What was left can be spent
      When the agent makes a call that could cost $1.00
      Then the call is allowed

    Example: One cent more cannot
      When the agent makes a call that could cost $1.01
      Then the call is refused with "budget_exhausted"

    Example: A budget with no period remembers
      Given a new plan
      When the agent makes a call that could cost $6.01
      Then the call is refused by the budget "pilot"

  Rule: Spend can still be reported, by the day

    Example: Calls are added to their day's total, over several prunings
      Given the agent has spent $0.000000000000000001
      And 2 hours pass
      And the agent has spent $0.50
      And 2159 hours pass
      And the retention is applied
      And 1 day passes
      When the retention is applied
      Then the spend for "by: [day, plan, team]" is:
        | day        | plan   | team   | calls | cost                 |
        | 2026-03-02 | ticket | claims | 3     | 4.500000000000000001 |
      And the store has 1 "charge" record

    Example: An old estimate stays an estimate, and can no longer be corrected
      Given $1.00 is held for a call that is still running
      And the running call ends without saying what it used
      And 91 days pass
      And the retention is applied
      When the operator corrects the charge to $0.10 because "The bill"
      Then the correction is refused with "not_found"
      And the spend for "" is:
        | cost | estimated |
        | 5.00 | 1.00      |
      And the store has 0 "hold" records

    Example: A day's total keeps the tokens of its calls
      Given the agent starts a call to "atlas" with 1,000 tokens in and up to 100 out
      And the running call ends after 900 tokens in and 100 out
      And the agent starts a call to "atlas" with 1,000 tokens in and up to 100 out
      And the running call ends after 500 tokens in and 20 out
      And 91 days pass
      When the retention is applied
      Then the store has one total, of 1,400 tokens in and 120 out

  Rule: Rules still know which tools were used

    Example: Mail after a web page is still denied
      Given the agent has used the tool "fetch_page"
      And 91 days pass
      And the retention is applied
      When the agent uses the tool "send_email"
      Then the tool call is denied by "no_mail_after_web"

    Example: A claim is still refunded only once
      Given the agent has used the tool "refund" with "claim: c-1"
      And 91 days pass
      And the retention is applied
      When the agent uses the tool "refund" with "claim: c-1"
      Then the tool call is denied by "one_refund_a_claim"

  Rule: Work that is still open keeps its history

    Example: A running call
      Given $1.00 is held for a call that is still running
      And 1 minute passes
      And history older than 1 second is pruned
      When the running call ends at a cost of $0.25
      Then the plan's whole history reads "metadata_load, call, settlement, call, settlement"
      And the plan has spent $4.25

    Example: A request that waits for an operator
      Given the agent uses the tool "pay"
      And 1 hour passes
      And history older than 1 second is pruned
      And an operator grants the request
      When the agent uses the tool "pay"
      Then the tool call is allowed
      And no audit entry was removed

    Example: A queued task
      Given these tasks are queued:
        | id    | plan_id |
        | draft | ticket  |
      And 91 days pass
      When the retention is applied
      Then no audit entry was removed

    Example: New work does not keep the old history of a busy plan
      Given 91 days pass
      And $1.00 is held for a call that is still running
      When the retention is applied
      Then the plan's whole history reads "call"

    Scenario Outline: A call that fell silent a minute ago <outcome> when history older than <age> is pruned
      Given $1.00 is held for a call that is still running
      And 6 minutes pass
      And the plan has spent $5.00
      And history older than <age> is pruned
      When the operator corrects the charge to $0.25 because "The bill"
      Then the plan has spent <spent>

      Examples:
        | age        | outcome                | spent |
        | 60 seconds | can still be corrected | $4.25 |
        | 59 seconds | keeps its estimate     | $5.00 |

    Example: A task whose request expired long ago fails, and does not ask again
      Given the task "refund" is queued
      And the runner of "refund" uses the tool "pay"
      And a worker runs what is due
      And 92 days pass
      And the retention is applied
      When a worker runs what is due
      Then the task "refund" has failed with "confirmation_required"

    Example: A task that was queued long ago and ended lately keeps its text
      Given these tasks are queued:
        | id    | prompt    |
        | draft | Write it. |
      And a worker runs what is due 91 days later
      When the retention is applied
      Then the tasks are:
        | id    | status    | prompt    |
        | draft | completed | Write it. |

  Rule: Records that have had their day go too

    Example: An approval that nobody answered
      Given the agent uses the tool "pay"
      And 92 days pass
      When the retention is applied
      Then the store has 0 "approval" records
      And the store has 0 "approval_pointer" records

    Example: A team's account for an hour that is over, but not the one with no period
      Given 91 days pass
      When the retention is applied
      Then the store has 1 "account" record
      And the budget "pilot" has $6.00 left

    Example: An account stays while its period runs
      Given 10 minutes pass
      When history older than 1 second is pruned
      Then the budget "team_hour" has $6.00 left for "claims"

    Example: A completed task loses its text, and is still not run twice
      Given the task "draft" is queued
      And a worker runs what is due
      And 91 days pass
      And the retention is applied
      When the task "draft" is queued
      Then the tasks are:
        | id    | status    | prompt | result |
        | draft | completed |        |        |

    Example: An approval that a cancelled task once waited for
      Given the task "refund" is queued
      And the runner of "refund" uses the tool "pay"
      And a worker runs what is due
      And an operator cancels the task "refund"
      And 92 days pass
      When the retention is applied
      Then the store has 0 "approval" records

    Example: A task that failed keeps its text, so that it can be retried
      Given these tasks are queued:
        | id    | prompt    |
        | draft | Write it. |
      And workers try a task at most 1 time
      And the runner breaks down on "draft" 1 time
      And a worker runs what is due
      And 91 days pass
      When the retention is applied
      Then the tasks are:
        | id    | status | prompt    |
        | draft | failed | Write it. |

  @in-process
  Rule: The plan that was made for a single call goes whole, and nobody can start it afresh

    Background:
      Given the agent makes a call that names no plan
      And the agent goes on in the plan that was made for that call

    Example: A pruned plan takes no further call
      Given 91 days pass
      And the retention is applied
      When the agent makes a call
      Then the call is refused with "conflict"
      And the spend for "by: [plan]" is:
        | plan   | cost |
        | ticket | 4.00 |
        |        | 0.01 |

    Example: A plan that took a second call stays, with what it has spent
      Given the agent has spent $1.00
      And 91 days pass
      And the retention is applied
      When the agent makes a call that could cost $1.00
      Then the plan has spent $2.01

    Example: A plan that was stopped stays stopped
      Given an operator stops the agent's plan
      And 91 days pass
      And the retention is applied
      When the agent makes a call
      Then the call is refused with "plan_stopped"

    Example: A plan that was given guardrails keeps them
      Given the plan is loaded with:
        """
        guardrails: { max_steps: 1 }
        """
      And 91 days pass
      And the retention is applied
      When the agent makes a call
      Then the call is refused with "step_limit"

    Scenario Outline: An id of that form which was never used is free <when>
      Given <time> pass
      And the retention is applied
      And the agent works on the plan "call_zzzzzzzzzzzzzzzzzzzzzzzzzzzzzzz"
      When the agent makes a call
      Then the call is allowed

      Examples:
        | when                        | time    |
        | before any plan is pruned   | 2 days  |
        | after an older one has gone | 91 days |
