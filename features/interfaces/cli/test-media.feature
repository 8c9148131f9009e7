@interface @media
Feature: holdpoint test, on a policy with a media section
  What happens to recordings is a rule like any other, and is tested with no keys, network or real journal.

  Background:
    Given a file "holdpoint.yaml" with:
      """
      providers:
        main: { api: openai, base_url: "https://models.example/v1", api_key_env: MODELS_API_KEY }
      models:
        scribe: { provider: main, price: { per_audio_minute: 0.60 } }
      media:
        journal: tapes
        preserve_all: true
        transcribe_model: scribe
      """
    And a file "features/recordings.feature" with:
      """
      Feature: Recordings
        Example: A note
          Given the recording "note.flac" holds speech
          When the journal is processed
          Then the recording "note.flac" was sent to "scribe"
      """

  Rule: Each scenario has a journal of its own

    Example: The policy's journal is neither read nor written
      Given a file "tapes/chronicle/20260301/desk/090000_300/note.flac" with "not sound"
      When I run "holdpoint test"
      Then the exit status is 0
      And the folder "tapes/chronicle/20260301/desk/090000_300" holds only:
        | note.flac |

  Rule: A step that cannot run says what to do

    Example: The sample is not there
      Given in the file "features/recordings.feature", "holds speech" is changed to 'is a copy of "lost.flac"'
      When I run "holdpoint test"
      Then the exit status is 1
      And standard output contains "lost.flac cannot be read"

    Example: A name that would leave the journal
      Given in the file "features/recordings.feature", 'Given the recording "note' is changed to 'Given the recording "../note'
      When I run "holdpoint test"
      Then the exit status is 1
      And standard output contains "has a folder in it"

    Example: ffmpeg is not installed
      Given the environment variable PATH is "no-programs-here"
      When I run "holdpoint test" as a program
      Then the exit status is 1
      And standard output contains "apt-get install ffmpeg"

  Rule: The media section is covered and mutated

    Example: No scenario has a silent recording
      When I run "holdpoint test --mutate --json"
      Then the exit status is 1
      And the JSON output has:
        | uncovered          | ["media.preserve_all"] |
        | survivors.1.path   | "media.preserve_all"   |
        | survivors.1.proven | true                   |

    Example: The report says what became of each recording
      When I run "holdpoint test --report report.html"
      Then the file "report.html" contains "note.flac: analyzed"
