@files @media
Feature: One outcome for each recording
  Models invent text for silence, and a corrupt file fails however often it is tried.
  Each recording gets one outcome, and a model is paid only for what is worth it.

  Background:
    Given a journal whose models charge $0.01 for each answer

  Rule: Speech is transcribed and qualifying frames are described, each file under its own plan

    Example: Speech
      Given the segment has "audio.flac" with speech
      When the day is processed
      Then "audio.jsonl" records "analyzed" with "ok" by "transcribe"
      And "audio.jsonl" has the row "The meeting has moved to Friday." from "scribe"
      And "audio.jsonl" is not marked as partial
      And the segment holds only "audio.flac, audio.jsonl"
      And the plan of "audio.flac" has taken 1 step and spent $0.01

    Example: A screen recording
      Given the segment has "screen.mp4" with 2 screens
      When the day is processed
      Then "screen.jsonl" records "analyzed" with "ok" by "describe"
      And "screen.jsonl" counts 2 qualifying frames
      And "screen.jsonl" has the row "An editor is open." from "atlas"
      And the model was shown an image, with a limit on its answer
      And the plan of "screen.mp4" has taken 2 steps and spent $0.02

    Example: A long recording goes in pieces
      Given the segment has "audio.flac", six minutes long, with speech at both ends
      When the day is processed
      Then "audio.jsonl" has 2 rows
      And no row of "audio.jsonl" is longer than 300 seconds

    Example: A damaged recording is never reported as whole
      Given the segment has "audio.flac" with speech that was cut short
      When the day is processed
      Then "audio.jsonl" records "analyzed" with "damaged_input" by "transcribe"
      And "audio.jsonl" is marked as partial
      And the day lists only "audio.flac" as partial

  Rule: Empty and corrupt files get the header alone, and no model call

    Scenario Outline: <file> holds <content>
      Given the segment has "<file>" with <content>
      When the day is processed
      Then the run succeeds
      And "take.jsonl" records "<state>" with "<reason>" by "<handler>"
      And "take.jsonl" has 0 rows
      And the models were asked 0 times in all
      And the segment holds only "<file>, take.jsonl"

      Examples:
        | file      | content         | state  | reason              | handler    |
        | take.flac | silence         | empty  | no_decodable_audio  | transcribe |
        | take.mp4  | a masked screen | empty  | no_decodable_frames | describe   |
        | take.flac | garbage         | failed | corrupt_input       | transcribe |
        | take.webm | garbage         | failed | corrupt_input       | describe   |

  Rule: With preserve_all off, silent audio is deleted, and nothing else is

    Example: Silence, a corrupt file and a masked screen
      Given the journal's policy sets "media.preserve_all" to "false"
      And the segment has "quiet.flac" with silence
      And the segment has "broken.flac" with garbage
      And the segment has "screen.mp4" with a masked screen
      When the day is processed
      Then the segment holds only "broken.flac, broken.jsonl, screen.mp4, screen.jsonl"

    Example: A damaged recording is not known to be silent
      Given the journal's policy sets "media.preserve_all" to "false"
      And the segment has "cut.wav" with damaged silence
      When the day is processed
      Then the segment holds only "cut.wav, cut.jsonl"

  Rule: A recorded outcome is final, unless a redo is asked for

    Example: Another run needs no decoder and changes nothing
      Given the segment has "audio.flac" with speech
      And the segment has "quiet.flac" with silence
      And the segment has "screen.webm" with garbage
      And the day was processed
      And ffmpeg cannot be found
      When I run "holdpoint media process" as a program
      Then the run succeeds
      And the models were asked 1 time in all

    Example: A file that was mended stays failed
      Given the segment has "audio.flac" with garbage
      And the day was processed
      And the segment gains "audio.flac" with speech
      When the day is processed again
      Then that run asked no model and changed nothing in the journal

    Example: A redo judges it again, and does not pay again for its neighbour
      Given the segment has "audio.flac" with garbage
      And the segment has "other.flac" with speech
      And the day was processed
      And the segment gains "audio.flac" with speech
      When the day is processed with --redo
      Then "audio.jsonl" records "analyzed" with "ok" by "transcribe"
      And "other.jsonl" has 1 row
      And the models were asked 2 times in all

  Rule: A missing decoder is no fault of the file's

    Example: There is no ffmpeg
      Given the segment has "audio.flac" with speech
      And ffmpeg cannot be found
      When I run "holdpoint media process" as a program
      Then the run reports an outage, saying "ffmpeg"
      And the segment holds only "audio.flac"
