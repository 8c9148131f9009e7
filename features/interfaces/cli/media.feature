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
      And the folder "." holds only "holdpoint.yaml"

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

  @media
  Rule: An output starts with the outcome, and has a row for each answer

    Background:
      Given a journal whose models charge $0.01 for each answer

    Example: From upload to transcript to follow-up task
      Given a server that knows the observer key "desk"
      And it uploaded "audio.flac" with speech
      And it uploaded "screen.mp4" with 2 screens
      When I run "holdpoint media process"
      Then "audio.jsonl" records "analyzed" with "ok" by "transcribe"
      And "audio.jsonl" has the row "The meeting has moved to Friday." from "scribe"
      And "screen.jsonl" records "analyzed" with "ok" by "describe"
      And "screen.jsonl" counts 2 qualifying frames
      And the model was shown an image, with a limit on its answer
      And the segment holds only "audio.flac, audio.jsonl, screen.mp4, screen.jsonl"
      And a worker sends "wren" a prompt with:
        | Summarise this segment.          |
        | The meeting has moved to Friday. |
        | An editor is open.               |

    Scenario Outline: <file> <content>
      Given the recording "<file>" <content>
      When I run "holdpoint media process"
      Then the exit status is 0
      And "take.jsonl" records "<state>" with "<reason>" by "<handler>"
      And the recording "<file>" has 0 answers on file

      Examples:
        | file      | content                    | state  | reason              | handler    |
        | take.flac | holds silence              | empty  | no_decodable_audio  | transcribe |
        | take.mp4  | shows only a masked window | empty  | no_decodable_frames | describe   |
        | take.webm | is corrupt                 | failed | corrupt_input       | describe   |

  @media
  Rule: The exit status tells a fault that somebody must mend from an outage

    Background:
      Given a journal whose models charge $0.01 for each answer
      And the recording "screen.mp4" shows 2 different screens

    Scenario Outline: The provider answers <status>
      Given the provider will answer with status <status> 5 times
      When I run "holdpoint media process"
      Then the exit status is <exit>
      And standard error contains "<advice>"

      Examples:
        | status | exit | advice                |
        | 503    | 3    | The provider answered |
        | 401    | 1    | The provider answered |
        | 415    | 1    | --redo                |

    Example: A redo after the analysis failed
      Given the provider will answer with status 415 5 times
      And I run "holdpoint media process"
      When I run "holdpoint media process --redo"
      Then the exit status is 0
      And the recording "screen.mp4" is analyzed

    Example: A missing decoder is no fault of the file's
      Given the environment variable PATH is "no-programs-here"
      When I run "holdpoint media process" as a program
      Then the exit status is 3
      And standard error contains "ffmpeg"
      And the segment holds only "screen.mp4"

    Example: A day that is done needs no decoder
      Given I have run "holdpoint media process"
      And the environment variable PATH is "no-programs-here"
      When I run "holdpoint media process" as a program
      Then the exit status is 0
      And the provider got 2 requests in all

  @media
  Rule: A run that is killed loses only the answer that never came

    Example: Another run takes over
      Given a journal whose models charge $0.01 for each answer
      And the recording "screen.mp4" shows 2 different screens
      And a run was killed while it waited for its second answer
      When I run "holdpoint media process"
      Then the recording "screen.mp4" has 2 answers on file
      And the provider got 3 requests in all
      And the segment holds only "screen.mp4, screen.jsonl"
