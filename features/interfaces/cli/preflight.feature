@interface
Feature: holdpoint preflight
  A pipeline in any language asks a gate before it spends, and acts on the exit status.

  Background:
    Given a file "holdpoint.yaml" with:
      """
      gates:
        nightly:
          settings: { live: bool }
          request:
            approve_live: { type: bool, default: false }
            images: { type: int, default: 0 }
          rules:
            - { code: not_approved, when: settings.live, require: request.approve_live, selector: live, message: Ask first. }
          summary: { most_images: request.images }
          grants: { call_caps: { image: request.images } }
      """
    And a file "live.env" with "LIVE=yes"
    And a file "approved.yaml" with "{ approve_live: true, images: 3 }"

  Rule: The status is the gate's answer, and asking touches no store

    Example: Allowed
      When I run "holdpoint preflight nightly --settings live.env --request approved.yaml --json"
      Then the exit status is 0
      And the JSON output is:
        """
        { "ok": true, "failures": [], "budget_summary": { "most_images": 3 } }
        """
      And nothing exists at ".holdpoint"

    Example: Refused, with the request left out
      When I run "holdpoint preflight nightly --settings live.env"
      Then the exit status is 1
      And standard output contains "not_approved (live)"
      And standard output contains "Ask first."

    Example: A missing setting is a refusal
      When I run "holdpoint preflight nightly --json"
      Then the exit status is 1
      And the JSON output has:
        | failures.0.code | "input_missing" |
        | budget_summary  | null            |

    Example: A rule with no selector points at nothing
      Given in the file "holdpoint.yaml", " selector: live," is changed to ""
      When I run "holdpoint preflight nightly --settings live.env --json"
      Then the JSON output has:
        | failures.0.code          | "not_approved" |
        | failures.0.selector_path | null           |

    Example: The settings come from standard input
      Given standard input holds:
        """
        LIVE=off
        """
      When I run "holdpoint preflight nightly --settings -"
      Then the exit status is 0
      And standard output has the row "most_images | 0"

  Rule: A default reaches the summary as it was typed, or not at all

    Example: Text that looks like a number
      Given a file "holdpoint.yaml" with:
        """
        gates:
          nightly:
            settings: { prompt: { type: string, default: 1.10 } }
            summary: { prompt: settings.prompt }
        """
      When I run "holdpoint preflight nightly --json"
      Then the JSON output has:
        | budget_summary.prompt | "1.10" |

    Example: A number too large for JSON is an error, never rounded
      Given a file "holdpoint.yaml" with:
        """
        gates:
          nightly:
            request: { seed: { type: int, default: 9007199254740993 } }
            summary: { seed: request.seed }
        """
      When I run "holdpoint preflight nightly --json"
      Then the exit status is 1
      And the JSON output has:
        | failures.0.code | "rule_error" |

  Rule: A fault in the question is bad input

    Example: An undeclared request key
      Given a file "typo.yaml" with "imagse: 3"
      When I run "holdpoint preflight nightly --settings live.env --request typo.yaml --json"
      Then the exit status is 2
      And the JSON error is "input_unknown", mentioning "Did you mean images?"
      And the JSON output has:
        | failures.1.code | "not_approved" |

    Scenario Outline: Other faults
      When I run "holdpoint preflight <arguments> --json"
      Then the exit status is 2
      And the JSON error is "<code>", mentioning "<cause>"

      Examples:
        | arguments                        | code            | cause                 |
        | nihgtly                          | unknown_gate    | Did you mean nightly? |
        | nightly --settings absent.env    | invalid_request | absent.env            |
        | nightly --settings - --request - | invalid_request | Only one              |
        | nightly --start ' padded'        | invalid_request | no spaces at its ends |

  Rule: --start opens a plan only when the gate passes, and only once

    Example: The plan gets what the gate grants
      Given I have run "holdpoint preflight nightly --settings live.env --request approved.yaml --start run-1"
      When I run "holdpoint plan show run-1 --json"
      Then the JSON output has:
        | guardrails | {"call_caps":{"image":3}} |

    Example: A refused run leaves no store
      When I run "holdpoint preflight nightly --settings live.env --start run-1"
      Then the exit status is 1
      And nothing exists at ".holdpoint"

    Example: The plan exists
      Given I have run "holdpoint preflight nightly --settings live.env --request approved.yaml --start run-1"
      When I run "holdpoint preflight nightly --settings live.env --request approved.yaml --start run-1 --json"
      Then the exit status is 1
      And the JSON output has:
        | failures.0.code | "conflict" |

  Rule: Only the settings that the gate declares have to be unambiguous

    Scenario Outline: <name> is given twice
      Given a file "shared.env" with:
        """
        LIVE=no
        POOL=no
        <name>=yes
        """
      When I run "holdpoint preflight nightly --settings shared.env"
      Then the exit status is <status>

      Examples:
        | name | status |
        | POOL | 0      |
        | LIVE | 2      |
