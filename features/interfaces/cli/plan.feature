@interface
Feature: holdpoint plan
  An operator moves a plan between stores and looks into it, on a machine that may have no policy.

  Background:
    Given a file "plan.json" with:
      """
      { "guardrails": { "max_steps": 10, "max_cost": 2.5 },
        "counters": { "steps": 4, "spent": "0.75" },
        "audit_trail": { "entries": [{ "timestamp": "2026-03-01T09:00:00Z", "event_type": "step",
          "guard_name": "max_steps", "result": "allowed", "reason": "1 of 10", "context": {} }] } }
      """

  Rule: What is loaded can be shown and listed

    Background:
      Given I have run "holdpoint plan load p1 plan.json"

    Example: Show
      When I run "holdpoint plan show p1 --json"
      Then the JSON output is:
        """
        { "id": "p1", "guardrails": { "max_steps": 10, "max_cost": "2.50" },
          "parent": null, "stopped": false, "steps": 4, "tool_calls": 0,
          "spent": "0.75", "held": "0.00", "audit_entries": 1 }
        """

    Example: Show, for a person
      When I run "holdpoint plan show p1"
      Then standard output has the row "guardrails.max_steps | 10"

    Example: List
      When I run "holdpoint plan list"
      Then standard output has the row "p1 | 4 | $0.75 | $0.00 | 1"

  Rule: Metadata can come from standard input

    Example: A pipe
      Given standard input holds:
        """
        { "guardrails": { "max_steps": 7 } }
        """
      When I run "holdpoint plan load p1 - --json" as a program
      Then the JSON output has:
        | guardrails.max_steps | 7 |

  Rule: Bad metadata is status 2, and writes nothing

    Example: The faults of both parts are listed
      Given a file "bad.yaml" with "{ guardrails: { max_steps: -1 }, audit_trail: { entries: 3 } }"
      When I run "holdpoint plan load p1 bad.yaml --json"
      Then the exit status is 2
      And the JSON output has:
        | error.faults.0.path | "guardrails.max_steps" |
        | error.faults.1.path | "audit_trail.entries"  |
      And nothing exists at ".holdpoint"

    Scenario Outline: Too large
      Given the environment variable HOLDPOINT_LIMITS is "metadata_bytes=10"
      And standard input holds:
        """
        { "guardrails": { "max_steps": 7 } }
        """
      When I run "holdpoint plan load p1 <file> --json"
      Then the exit status is 2
      And the JSON error is "too_large", mentioning "metadata_bytes"

      Examples:
        | file      |
        | plan.json |
        | -         |

  Rule: Looking into a store that does not exist finds nothing, and makes nothing

    Example: List
      When I run "holdpoint plan list --json"
      Then the exit status is 0
      And the JSON output is:
        """
        []
        """
      And nothing exists at ".holdpoint"

    Scenario Outline: One plan
      When I run "holdpoint plan <command> p1 --store absent.db --json"
      Then the exit status is 1
      And the JSON error is "not_found", mentioning "p1"
      And nothing exists at "absent.db"

      Examples:
        | command |
        | show    |
        | export  |

  Rule: A plan can be stopped

    Example: One that exists
      Given I have run "holdpoint plan load p1 plan.json"
      When I run "holdpoint plan stop p1 --json"
      Then the JSON output has:
        | stopped | true |

    Example: A misspelt id stops nothing, and says so
      When I run "holdpoint plan stop p2 --json"
      Then the exit status is 1
      And the JSON error is "not_found", mentioning "p2"
