@interface
Feature: holdpoint media process and media status
  Scripts wait for a day's recordings, so the exit status says whether it is done.

  Background:
    Given a file "holdpoint.yaml" with "media: { journal: tapes }"

  Rule: Status needs no model, store or decoder

    Example: A day with nothing in it
      When I run "holdpoint media status 20260301"
      Then the exit status is 0
      And standard output contains "Nothing is recorded"
      And the folder "." holds only:
        | holdpoint.yaml |

    Example: A day that is blocked
      Given a file "tapes/chronicle/20260301/desk/090000_300/screen.jsonl" with "not json"
      When I run "holdpoint media status 20260301 --json"
      Then the exit status is 1
      And the JSON output is:
        """
        {
          "segments": { "desk/090000_300": { "screen": "pending" } },
          "blockers": [{ "segment": "desk/090000_300", "dimension": "not_sensed", "detail": "screen=pending" }],
          "failed": [], "empty": [], "partial": []
        }
        """

  Rule: A day must be a real date

    Scenario Outline: media <command>
      When I run "holdpoint media <command> 20260230 --json"
      Then the exit status is 2
      And the JSON error is "invalid_request", mentioning "YYYYMMDD"

      Examples:
        | command |
        | status  |
        | process |

  @media
  Rule: Process takes one day, or else every day

    Background:
      Given a file "tapes/chronicle/20260301/desk/090000_300/audio.flac" with "not sound"
      And a file "tapes/chronicle/20260302/desk/100000_300/audio.flac" with "not sound"

    Example: One day
      When I run "holdpoint media process 20260301"
      Then standard output has the row "20260301/desk/090000_300/audio.flac | failed | corrupt_input"
      And nothing exists at "tapes/chronicle/20260302/desk/100000_300/audio.jsonl"

    Example: Every day
      When I run "holdpoint media process --json"
      Then the exit status is 0
      And the JSON output has:
        | failed.0.day | "20260301" |
        | failed.1.day | "20260302" |
