@in-process @media
Feature: Following up on a segment
  A transcript is only the start: somebody wants it summarised.
  That work is queued once, and only for a segment that has something to say.

  Background:
    Given the policy says:
      """
      providers:
        main: { api: openai, base_url: "https://models.example/v1" }
      models:
        scribe: { provider: main, price: { per_audio_minute: 0.60 } }
        atlas: { provider: main, vision: true, context_tokens: 100000, price: { input: 3, output: 15 } }
      routing:
        tiers: { default: atlas, notes: atlas }
      media:
        transcribe_model: scribe
        follow_up: [{ prompt: Summarise this segment., tier: notes }]
      """

  Rule: A segment with content and nothing pending gets its tasks once, with its text

    Example: Sound and screen go into one task
      Given the recording "audio.flac" holds speech
      And the recording "screen.mp4" shows 1 screen
      When the journal is processed
      Then 1 follow-up task was queued
      And the follow-up "Summarise this segment." was queued for the "notes" tier
      And each follow-up task mentions "Transcript of audio.flac"
      And each follow-up task mentions "On screen in screen.mp4"

    Example: A recording that arrives late does not queue the task again
      Given the recording "audio.flac" holds speech
      And the journal was processed
      And the recording "late.flac" holds speech
      When the journal is processed again
      Then the recording "late.flac" is analyzed
      And 1 follow-up task was queued

    Example: No task is queued while the screen is pending
      Given the recording "audio.flac" holds speech
      And the recording "screen.mp4" shows 1 screen
      And "atlas" will be down for 1 call
      When the journal is processed
      Then 0 follow-up tasks were queued

    Example: A failed file does not hold the task back
      Given the recording "audio.flac" holds speech
      And the recording "screen.webm" is corrupt
      When the journal is processed
      Then each follow-up task mentions "screen.webm could not be analysed"

    Example: A task that an earlier run failed to queue is queued by the next
      Given the policy says:
        """
        media: { follow_up: [] }
        """
      And the recording "audio.flac" holds speech
      And the journal was processed
      And the policy now says:
        """
        media: { follow_up: [{ prompt: Summarise. }, { prompt: List decisions. }] }
        """
      When the journal is processed again
      Then that run asked no model and changed no file
      And 2 follow-up tasks were queued
      And the follow-up "List decisions." was queued

  Rule: A segment that is all empty is complete at once

    Example: An empty segment gets no task, however often it is looked at
      Given the recording "audio.flac" holds silence
      And the recording "screen.mp4" shows only a masked window
      And the journal was processed
      When the journal is processed again
      Then that run asked no model and changed no file
      And nothing was paid
      And 0 follow-up tasks were queued
      And nothing blocks the day
