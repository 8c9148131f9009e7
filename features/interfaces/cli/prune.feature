@interface
Feature: holdpoint store prune
  Pruning cannot be taken back, so a slip on the command line must remove nothing.

  Background:
    Given a file "plan.json" with:
      """
      { "counters": { "steps": 4, "spent": "0.75" } }
      """
    And I have run "holdpoint plan load p1 plan.json"

  Rule: What is removed is counted, and archived if that is asked for

    Example: A date to come stands for now
      When I run "holdpoint store prune --before 2999-01-01 --archive old/trail.jsonl --json"
      Then the exit status is 0
      And the JSON output has:
        | audit_entries | 1 |
      And the file "old/trail.jsonl" contains "metadata_load"
      And the output of "holdpoint plan show p1 --json" has:
        | spent | "0.75" |

    Example: Verifying says how many entries are gone
      Given I have run "holdpoint store prune --before 2999-01-01"
      When I run "holdpoint audit verify"
      Then standard output contains "The audit chain is whole: 0 entries."
      And standard output contains "Not checked: 1 entry"

    Example: A replay says that it starts from an incomplete past
      Given a file "holdpoint.yaml" with:
        """
        version: 1
        """
      And I have run "holdpoint store prune --before 2999-01-01"
      When I run "holdpoint replay"
      Then standard output contains "Pruning has removed 1 audit entry"
      And the output of "holdpoint replay --json" has:
        | pruned | 1 |

    Example: A dry run writes no archive
      When I run "holdpoint store prune --before 2999-01-01 --archive trail.jsonl --dry-run"
      Then standard output has the row "Audit entries | 1"
      And nothing exists at "trail.jsonl"
      And the output of "holdpoint audit verify --json" has:
        | entries | 1 |

  Rule: Bad input removes nothing

    Scenario Outline: <slip>
      When I run "holdpoint store prune <flags> --json"
      Then the exit status is 2
      And the JSON error is "invalid_request", mentioning "<words>"
      And the output of "holdpoint audit verify --json" has:
        | entries | 1 |

      Examples:
        | slip                     | flags                                             | words             |
        | An age with no unit      | --before 90                                       | an age            |
        | A misspelt store         | --before 2999-01-01 --store typo.db               | no store          |
        | The store as its archive | --before 2999-01-01 --archive .holdpoint/state.db | is not an archive |
        | Another file as archive  | --before 2999-01-01 --archive plan.json           | is not an archive |
        | A folder as the archive  | --before 2999-01-01 --archive .holdpoint          | cannot be written |
