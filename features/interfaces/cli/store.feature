@interface
Feature: holdpoint store
  A team that outgrows one machine moves its store, and must find every plan and audit entry in the new one.

  Background:
    Given a file "plan.json" with:
      """
      { "counters": { "steps": 4, "spent": "0.75" },
        "audit_trail": { "entries": [{ "timestamp": "2026-03-01T09:00:00Z", "event_type": "step",
          "result": "allowed", "reason": "1 of 10" }] } }
      """
    And I have run "holdpoint plan load p1 plan.json"

  Rule: A copy holds all that the source does

    Example: The copy says what it moved, counting the entry for the load itself
      When I run "holdpoint store copy --to new.db"
      Then the exit status is 0
      And standard output contains "Copied 1 record and 2 audit entries."

    Example: The plan is in the new store
      Given I have run "holdpoint store copy --to new.db"
      When I run "holdpoint plan list --store new.db"
      Then standard output has the row "p1 | 4 | $0.75 | $0.00 | 1"

  Rule: A copy goes only from a store that exists into one that is empty

    Example: A misspelt source
      When I run "holdpoint store copy --store stat.db --to new.db --json"
      Then the exit status is 2
      And the JSON error is "invalid_request", mentioning "no store at the source"
      And nothing exists at "stat.db"
      And nothing exists at "new.db"

    Example: A target that has a plan
      Given I have run "holdpoint plan load p2 plan.json --store new.db"
      When I run "holdpoint store copy --to new.db --json"
      Then the exit status is 2
      And the JSON error is "invalid_request", mentioning "not empty"
      And the output of "holdpoint plan list --store new.db --json" has:
        | length | 1    |
        | 0.id   | "p2" |

    Example: A target that would keep nothing
      When I run "holdpoint store copy --to memory --json"
      Then the JSON error is "invalid_request", mentioning "keeps nothing"
