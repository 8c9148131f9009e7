@interface
Feature: holdpoint store backup
  The store holds what was spent and who allowed it. A backup is worth having only if it can be restored.

  Background:
    Given a file "plan.json" with:
      """
      { "counters": { "steps": 4, "spent": "0.75" } }
      """
    And I have run "holdpoint plan load p1 plan.json"

  Rule: A backup restores the store as it was at that moment

    Example: A backup is one file
      When I run "holdpoint store backup --to backups/monday.db"
      Then the exit status is 0
      And the folder "backups" holds only:
        | monday.db |

    Example: A restore has the earlier plan, and not the later one
      Given I have run "holdpoint store backup --to monday.db"
      And I have run "holdpoint plan load p2 plan.json"
      When I run "holdpoint store copy --store monday.db --to restored.db"
      Then the output of "holdpoint plan list --store restored.db --json" has:
        | length  | 1      |
        | 0.spent | "0.75" |
      And the output of "holdpoint audit verify --store restored.db --json" has:
        | ok      | true |
        | entries | 1    |

  Rule: A backup that cannot be made changes no file

    Example: The file exists
      Given a file "monday.db" with "last week"
      When I run "holdpoint store backup --to monday.db --json"
      Then the exit status is 2
      And the JSON error is "invalid_request", mentioning "exists"
      And the file "monday.db" contains "last week"

    Example: Another database's log is still there, and would be read as the backup's
      Given a file "monday.db-wal" with "last week"
      When I run "holdpoint store backup --to monday.db --json"
      Then the JSON error is "invalid_request", mentioning "monday.db-wal"
      And nothing exists at "monday.db"

    Example: A misspelt store
      When I run "holdpoint store backup --store stat.db --to monday.db --json"
      Then the JSON error is "invalid_request", mentioning "no store"
      And nothing exists at "stat.db"
      And nothing exists at "monday.db"

    Example: The store is no database
      Given a file "backups/notes.txt" with "These are notes, and no database."
      When I run "holdpoint store backup --store backups/notes.txt --to backups/monday.db --json"
      Then the JSON error is "store_unavailable", mentioning "not a database"
      And the folder "backups" holds only:
        | notes.txt |

    Example: The target is a database server
      When I run "holdpoint store backup --to postgres://127.0.0.1/agents --json"
      Then the JSON error is "invalid_request", mentioning "store copy"

    Example: The target's folder is a file
      When I run "holdpoint store backup --to plan.json/monday.db --json"
      Then the JSON error is "invalid_request", mentioning "cannot be written"
