@files @media
Feature: Following up on a segment
  A transcript is only the start: somebody wants it summarised.
  That work is queued once, and only for a segment that has something to say.

  Background:
    Given a journal whose models charge $0.01 for each answer
    And the journal's policy sets "media.follow_up" to "[{ prompt: Summarise this segment., tier: default }]"

  Rule: A segment with content and nothing pending gets its tasks once, with its text

    Example: From upload to transcript to follow-up task
      Given a server that knows the observer key "desk"
      And it uploaded "audio.flac" with speech
      And it uploaded "screen.mp4" with 1 screen
      When the day is processed
      Then "audio.jsonl" has the row "The meeting has moved to Friday." from "scribe"
      And a worker sends "wren" a prompt with:
        | Summarise this segment.          |
        | The meeting has moved to Friday. |
        | An editor is open.               |

    Example: A recording arrives after the task was queued
      Given the segment has "audio.flac" with speech
      And the day was processed
      And the segment gains "late.flac" with speech
      When the day is processed again
      Then the run succeeds
      And 1 follow-up task was queued

    Example: The screen is still pending
      Given the segment has "audio.flac" with speech
      And the segment has an unreadable "screen.jsonl"
      When the day is processed
      Then 0 follow-up tasks were queued

    Example: A failed file does not hold the task back
      Given the segment has "audio.flac" with speech
      And the segment has "screen.webm" with garbage
      When the day is processed
      Then 1 follow-up task was queued

    Example: An earlier run wrote the transcript but queued nothing
      Given the journal's policy has no "media.follow_up"
      And the segment has "audio.flac" with speech
      And the day was processed
      And the journal's policy sets "media.follow_up" to "[{ prompt: Summarise. }, { prompt: List decisions. }]"
      When the day is processed again
      Then that run asked no model and changed nothing in the journal
      And 2 follow-up tasks were queued

  Rule: A segment that is all empty is complete at once

    Example: However often it is looked at
      Given the segment has "audio.flac" with silence
      And the segment has "screen.mp4" with a masked screen
      And the day was processed
      When the day is processed again
      Then that run asked no model and changed nothing in the journal
      And the models were asked 0 times in all
      And 0 follow-up tasks were queued
      And nothing blocks the day
