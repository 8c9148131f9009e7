@interface @media
Feature: holdpoint media triage
  Anyone can ask what a set of recordings is worth, with no policy, store or model.

  Rule: Each file gets a verdict, and the command fails only if a file does

    Example: Speech and silence
      Given the recording "note.flac" holds speech
      And the recording "quiet.flac" holds silence
      When I run "holdpoint media triage <segment>/note.flac <segment>/quiet.flac --json"
      Then the exit status is 0
      And the JSON output is:
        """
        [
          { "file": "<segment>/note.flac", "verdict": "usable", "reason_code": "ok" },
          { "file": "<segment>/quiet.flac", "verdict": "empty", "reason_code": "no_decodable_audio" }
        ]
        """

    Example: A corrupt file does not stop the next
      Given a file "broken.mp4" with "not a video"
      And the recording "note.flac" holds speech
      When I run "holdpoint media triage broken.mp4 <segment>/note.flac"
      Then the exit status is 1
      And standard output has the row "broken.mp4 | failed | corrupt_input"
      And standard output has the row "<segment>/note.flac | usable | ok"

  Rule: A fault that is not in the recording gives no verdict

    Example: The file is not there
      When I run "holdpoint media triage lost.flac --json"
      Then the exit status is 2
      And the JSON error is "invalid_request", mentioning "lost.flac cannot be read"

    Example: ffmpeg is not installed
      Given the recording "note.flac" holds speech
      And the environment variable PATH is "no-programs-here"
      When I run "holdpoint media triage <segment>/note.flac --json" as a program
      Then the exit status is 3
      And the JSON error is "media_tool_missing", mentioning "apt-get install ffmpeg"
