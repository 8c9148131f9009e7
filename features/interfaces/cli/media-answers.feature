@interface @media
Feature: holdpoint media process, with a provider
  What the models say of a recording is kept beside it, and the exit status says what is left to do.

  Background:
    Given scripted providers
    And a file "holdpoint.yaml" with:
      """
      providers: <providers>
      models:
        scribe: { provider: spare, price: { per_audio_minute: 0.01 } }
        atlas: { provider: main, vision: true, context_tokens: 100000, price: { input: 0, output: 10 } }
        wren: { provider: main, vision: false, context_tokens: 100000, price: { input: 0, output: 10 } }
      routing: { tiers: { default: wren, look: atlas } }
      media:
        journal: <journal>
        transcribe_model: scribe
        describe_tier: look
        follow_up: [{ prompt: Summarise this segment. }]
      """
    And "spare" will always reply with "text: The meeting has moved to Friday., usage: { input: 60, output: 0 }"
    And "main" will always reply with "text: '{"description": "An editor is open."}'"

  Rule: An output starts with the outcome, and has a row for each answer

    Example: From recording to transcript to follow-up task
      Given the recording "audio.flac" holds speech
      And the recording "screen.mp4" shows 2 different screens
      When I run "holdpoint media process"
      Then the JSON Lines file "<segment>/audio.jsonl" has:
        | 0._processing.state        | "analyzed"                         |
        | 0._processing.reason_code  | "ok"                               |
        | 0._processing.handler      | "transcribe"                       |
        | 0._processing.attempted_at | /^[\d-]{10}T[\d:.]{12}Z$/          |
        | 1.text                     | "The meeting has moved to Friday." |
        | 1.model                    | "scribe"                           |
      And the JSON Lines file "<segment>/screen.jsonl" has:
        | 0._processing.state       | "analyzed" |
        | 0._processing.reason_code | "ok"       |
        | 0._processing.handler     | "describe" |
        | 0.qualified_count         | 2          |
      And the request to "main" contains "data:image/png;base64,iVBOR"
      And the request to "main" has:
        | body.max_completion_tokens | 1024 |
      And the folder "<segment>" holds only:
        | audio.flac   |
        | audio.jsonl  |
        | screen.mp4   |
        | screen.jsonl |
      When I have run "holdpoint worker --drain"
      Then the request to "main" has:
        | body.model | "wren" |
      And the request to "main" contains "Summarise this segment."
      And the request to "main" contains "The meeting has moved to Friday."
      And the request to "main" contains "An editor is open."

    Scenario Outline: <file> <content>
      Given the recording "<file>" <content>
      When I run "holdpoint media process"
      Then the exit status is 0
      And the JSON Lines file "<segment>/take.jsonl" has:
        | length                    | 1           |
        | 0._processing.state       | "<state>"   |
        | 0._processing.reason_code | "<reason>"  |
        | 0._processing.handler     | "<handler>" |

      Examples:
        | file      | content                    | state  | reason              | handler    |
        | take.flac | holds silence              | empty  | no_decodable_audio  | transcribe |
        | take.mp4  | shows only a masked window | empty  | no_decodable_frames | describe   |
        | take.webm | is corrupt                 | failed | corrupt_input       | describe   |

  Rule: The exit status tells a fault that somebody must mend from an outage

    Background:
      Given the recording "screen.mp4" shows 2 different screens

    Scenario Outline: The provider answers <status>
      Given "main" will always reply with "status: <status>"
      When I run "holdpoint media process"
      Then the exit status is <exit>
      And standard error contains "<advice>"

      Examples:
        | status | exit | advice                |
        | 503    | 3    | The provider answered |
        | 401    | 1    | The provider answered |
        | 415    | 1    | --redo                |

    Example: A redo after the analysis failed
      Given "main" will always reply with "status: 415"
      And I run "holdpoint media process"
      And "main" will always reply with "text: '{"description": "An editor is open."}'"
      When I run "holdpoint media process --redo"
      Then the exit status is 0
      And the recording "screen.mp4" is analyzed

    Example: A missing decoder is no fault of the file's
      Given the environment variable PATH is "no-programs-here"
      When I run "holdpoint media process" as a program
      Then the exit status is 3
      And standard error contains "ffmpeg"
      And the folder "<segment>" holds only:
        | screen.mp4 |

    Example: A day that is done needs no decoder
      Given I have run "holdpoint media process"
      And the environment variable PATH is "no-programs-here"
      When I run "holdpoint media process" as a program
      Then the exit status is 0
      And the providers got 2 requests
