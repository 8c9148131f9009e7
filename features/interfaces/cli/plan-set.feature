@interface
Feature: Changing a plan's limits on the command line
  An operator who raises one limit must not lose the others unawares.

  Background:
    Given a file "holdpoint.yaml" with:
      """
      guardrails: { max_steps: 10, required_confirmations: [issue_refund] }
      budgets: { a: { max_cost: 1, per: day }, b: { max_cost: 2, per: day } }
      """
    And a file "empty.json" with "{}"
    And I have run "holdpoint plan load p1 empty.json"

  Rule: Setting keeps what it does not name, and loading says what it drops

    Example: Two limits are set
      When I run "holdpoint plan set p1 max_cost=5 call_caps.image=3"
      Then standard output has the row "guardrails.max_cost | 5.00"
      And standard output has the row "guardrails.call_caps.image | 3"
      And standard output has the row "guardrails.max_steps | 10"

    Example: The key is misspelt
      When I run "holdpoint plan set p1 max_step=5"
      Then the exit status is 2
      And standard error contains "Did you mean max_steps?"

    Example: A load has only a spending limit
      Given a file "cost.yaml" with "guardrails: { max_cost: 5 }"
      When I run "holdpoint plan load p1 cost.yaml"
      Then standard output contains "dropped max_steps, required_confirmations.issue_refund"

    Example: An export carries only the plan's own limits, and the rest still follow the policy
      Given I have run "holdpoint plan set p1 max_cost=5"
      When I run "holdpoint plan export p1"
      Then the JSON output has:
        | guardrails.max_cost | /5\.00/ |
      And standard output contains '"follows_policy": true'

  Rule: A second value never silently replaces the first

    Example: A key is given two budgets
      When I run "holdpoint key create bob --role agent --budget a --budget b"
      Then the exit status is 2
      And standard error contains "'--budget <name>' is given twice"
