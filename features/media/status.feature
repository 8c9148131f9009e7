@files @media
Feature: Knowing when a day is done
  Later work waits for a day's recordings.
  It must wait for those that may still give something, and for no others.

  Background:
    Given the policy says:
      """
      providers:
        main: { api: openai, base_url: "https://models.example/v1" }
      models:
        scribe: { provider: main, price: { per_audio_minute: 0.60 } }
      media: { transcribe_model: scribe }
      """

  Rule: A segment has a state for each kind of recording that it holds

    Example: Audio that is not yet processed is pending
      When the recording "audio.flac" holds speech
      Then the segment's status is "audio=pending"
      And the day is blocked by "audio=pending"

    Example: A kind is pending while one of its two recordings is
      Given the recording "audio.flac" holds speech
      And the journal was processed
      When the recording "microphone.flac" holds speech
      Then the segment's status is "audio=pending"

  Rule: Failed files are listed apart from empty ones, and neither blocks the day

    Example: A file that cannot be decoded takes its kind from its extension
      Given the recording "quiet.flac" holds silence
      And the recording "broken.webm" is corrupt
      When the journal is processed
      Then the segment's status is "audio=empty, screen=failed"
      And the day lists only "broken.webm" as "failed"
      And the day lists only "quiet.flac" as "empty"
      And nothing blocks the day

    Example: A file that is no recording by its name either has no kind
      Given the recording "audio.flac" holds speech
      And the recording "notes.txt" is corrupt
      When the journal is processed
      Then the segment's status is "audio=analyzed"
      And the day lists only "notes.txt" as "failed"

  Rule: One recording's outcome never passes for another's

    Example: A second recording with the same stem does not take the first one's outcome
      Given the recording "take.flac" holds silence
      And the journal was processed
      And the recording "take.mp4" shows 1 screen
      When the journal is processed again
      Then the refusal mentions "shares its stem"
      And that run asked no model and changed no file
