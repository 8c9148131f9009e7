@media
Feature: Recorded meetings
  Every meeting should leave a list of its decisions.
  We neither pay for an empty room nor keep a recording of one.

  Rule: What is said is transcribed once, and what is shown is described

    Example: Somebody speaks
      Given the recording "room.flac" holds 10 seconds of speech
      And the journal was processed
      When the journal is processed again
      Then the recording "room.flac" was sent to "scribe"
      And the recording "room.flac" was paid for once
      And the recording "room.flac" has cost $0.01

    Example: Slides
      Given the recording "slides.mp4" shows 2 different screens
      When the journal is processed
      Then the recording "slides.mp4" was sent to "atlas"

  Rule: Silence is deleted, and costs nothing

    Example: An empty room
      Given the recording "room.flac" holds silence
      When the journal is processed
      Then the recording "room.flac" is deleted
      And nothing was paid
      And 0 follow-up tasks were queued

    Example: A corrupt file is not known to be silent
      Given the recording "room.flac" is corrupt
      When the journal is processed
      Then the recording "room.flac" has failed with "corrupt_input"
      And the recording "room.flac" is kept

  Rule: The small model lists the decisions

    Example: After a meeting
      Given the recording "room.flac" holds speech
      And the journal was processed
      When a worker runs what is due
      Then the follow-up "List the decisions." was queued for the "notes" tier
      And the tasks are:
        | status    | model |
        | completed | wren  |
