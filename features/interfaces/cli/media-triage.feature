@interface @media
Feature: holdpoint media triage
  Anyone can ask what a set of recordings is worth, with no policy, store or model.

  Rule: Each file gets a verdict, and the command fails only if a file does

    Example: Speech and silence
      Given the file "note.flac" is a recording of a sentence
      And the file "quiet.flac" is a recording of silence
      When I run "holdpoint media triage note.flac quiet.flac --json"
      Then the exit status is 0
      And the JSON output is:
        """
        [
          { "file": "note.flac", "verdict": "usable", "reason_code": "ok" },
          { "file": "quiet.flac", "verdict": "empty", "reason_code": "no_decodable_audio" }
        ]
        """

    Example: A corrupt file does not stop the next
      Given a file "broken.mp4" with "not a video"
      And the file "note.flac" is a recording of a sentence
      When I run "holdpoint media triage broken.mp4 note.flac"
      Then the exit status is 1
      And standard output contains "broken.mp4  failed  corrupt_input"
      And standard output contains "note.flac   usable  ok"

    Example: A name that looks like an option and a protocol is only a name
      Given the file "-pipe:0.flac" is a recording of a sentence
      When I run "holdpoint media triage -- -pipe:0.flac"
      Then the exit status is 0
      And standard output contains "usable"

  Rule: A fault that is not in the recording gives no verdict

    Example: The file is not there
      When I run "holdpoint media triage lost.flac --json"
      Then the exit status is 2
      And the JSON error is "invalid_request", mentioning "lost.flac cannot be read"

    Example: ffmpeg is not installed
      Given the file "note.flac" is a recording of a sentence
      And the environment variable PATH is "no-programs-here"
      When I run "holdpoint media triage note.flac --json" as a program
      Then the exit status is 3
      And the JSON error is "media_tool_missing", mentioning "apt-get install ffmpeg"
