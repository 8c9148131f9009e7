@files @media
Feature: Knowing when a day is done
  Later work waits for a day's recordings.
  It must wait for those that may still give something, and for no others.

  Background:
    Given a journal whose models charge $0.01 for each answer

  Rule: A segment has a state for each kind of recording that it holds

    Example: Audio alone, before it is processed
      When the segment gains "audio.flac" with speech
      Then the segment's status is "audio=pending"
      And the day is blocked by "audio=pending"

    Example: One of two recordings of a kind is still pending
      Given the segment has "audio.flac" with speech
      And the day was processed
      When the segment gains "microphone.flac" with speech
      Then the segment's status is "audio=pending"

  Rule: Failed files are listed apart from empty ones, and neither blocks the day

    Example: A file that cannot be decoded takes its kind from its extension
      Given the segment has "quiet.flac" with silence
      And the segment has "broken.webm" with garbage
      When the day is processed
      Then the segment's status is "audio=empty, screen=failed"
      And the day lists only "broken.webm" as failed
      And the day lists only "quiet.flac" as empty
      And nothing blocks the day

    Example: A file that is no recording by its name either has no kind
      Given the segment has "audio.flac" with speech
      And the segment has "notes.txt" with garbage
      When the day is processed
      Then the segment's status is "audio=analyzed"
      And the day lists only "notes.txt" as failed

  Rule: An unreadable output means pending

    Example: There is no recording beside it
      Given the segment has an unreadable "screen.jsonl"
      When the day is processed
      Then the segment's status is "screen=pending"
      And the day is blocked by "screen=pending"

    Example: The recording beside it is processed again
      Given the segment has "audio.flac" with speech
      And the segment has an unreadable "audio.jsonl"
      When the day is processed
      Then the segment's status is "audio=analyzed"

  Rule: One recording's outcome never passes for another's

    Example: A second recording with the same stem is copied in by hand
      Given the segment has "take.flac" with silence
      And the day was processed
      And the segment gains "take.mp4" with 1 screen
      When the day is processed again
      Then the run fails, saying "shares its stem"
      And that run asked no model and changed nothing in the journal
