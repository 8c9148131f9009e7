@interface
Feature: Refusing an upload
  The sender chooses the names that end up on our disk.
  Whatever is wrong with an upload, it is told what, and none of it is kept.

  Background:
    Given a journal whose models charge $0.01 for each answer

  Rule: Only observers and operators may upload

    Example: An operator
      Given a server that knows the operator key "olga"
      When it uploads:
        | audio.flac | sound |
      Then the journal holds exactly:
        | chronicle/20260301/olga/090000_300/audio.flac | sound |

    Example: An agent
      Given a server that knows the agent key "ann"
      When it uploads:
        | audio.flac | sound |
      Then the upload is refused with 403 "forbidden", mentioning "observer"
      And the journal holds nothing

  Rule: The day is a real date, and the segment is a time with a length

    Background:
      Given a server that knows the observer key "desk"

    Example: The last second of a leap day
      When it uploads a file for the day "20280229" and the segment "235959_1"
      Then the upload is accepted

    Scenario Outline: <day> and <segment>
      When it uploads a file for the day "<day>" and the segment "<segment>"
      Then the upload is refused with 400 "invalid_request", mentioning "<form>"
      And the journal holds nothing

      Examples:
        | day         | segment    | form           |
        | 20260229    | 090000_300 | YYYYMMDD       |
        | ../20260301 | 090000_300 | YYYYMMDD       |
        | 20260301    | 240000_300 | HHMMSS_seconds |
        | 20260301    | 090000     | HHMMSS_seconds |

  Rule: No name can leave its folder, pose as an output, or share its stem with another recording

    Scenario Outline: <name> beside a good file
      Given a server that knows the observer key "desk"
      When it uploads:
        | audio.flac | sound |
        | <name>     | other |
      Then the upload is refused with 400 "invalid_request", mentioning "<fault>"
      And the journal holds nothing

      Examples:
        | name         | fault             |
        | ../up.flac   | has a folder      |
        | in\\side.wav | has a folder      |
        | ..           | starts with a dot |
        | screen.JSONL | kept for outputs  |
        | Audio.wav    | shares its stem   |

  Rule: The size of a file and the number of files have limits

    Background:
      Given the environment variable HOLDPOINT_LIMITS is "upload_bytes=1000,upload_files=2"
      And a server that knows the observer key "desk"

    Example: Exactly the limit
      When it uploads "audio.flac" of 1000 bytes
      Then "audio.flac" holds those 1000 bytes

    Scenario Outline: <bytes> bytes
      When it uploads "audio.flac" of <bytes> bytes
      Then the upload is refused with 413 "too_large", mentioning "upload_bytes"
      And the journal holds nothing

      Examples:
        | bytes   |
        | 1001    |
        | 9000000 |

    Example: One file too many
      When it uploads:
        | one.flac   | sound |
        | two.flac   | sound |
        | three.flac | sound |
      Then the upload is refused with 413 "too_large", mentioning "upload_files"
      And the journal holds nothing

  Rule: A form that cannot be read in one way only is refused whole

    Scenario Outline: It sends <body>
      Given a server that knows the observer key "desk"
      When it sends <body>
      Then the upload is refused with 400 "invalid_request", mentioning "<hint>"
      And the journal holds nothing

      Examples:
        | body                                   | hint         |
        | a body of JSON                         | multipart    |
        | a form with no boundary                | multipart    |
        | a form that is empty                   | multipart    |
        | a form that stops inside a file        | broken       |
        | a form that stops inside a field       | broken       |
        | a form with no day                     | YYYYMMDD     |
        | a form with two days                   | two values   |
        | a form with a file under another field | extra        |
        | a form with a file that has no name    | no file name |
