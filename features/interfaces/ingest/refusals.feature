@interface
Feature: Refusing an upload
  The sender chooses the names that end up on our disk.
  Whatever is wrong with an upload, it is told what, and none of it is kept.

  Background:
    Given a file "holdpoint.yaml" with:
      """
      media: { journal: <journal> }
      """
    And the policy in this folder is in force

  Rule: Only observers and operators may upload

    Example: An operator
      Given the caller has a new operator key "olga"
      When the caller uploads:
        | day     | 20260301   |            |
        | segment | 090000_300 |            |
        | files   | sound      | audio.flac |
      Then the folder "<journal>" holds only:
        | chronicle/20260301/olga/090000_300/audio.flac | sound |

    Example: An agent
      Given the caller has a new agent key "bob"
      When the caller uploads:
        | day     | 20260301   |            |
        | segment | 090000_300 |            |
        | files   | sound      | audio.flac |
      Then the status is 403
      And the reply has:
        | error.code    | "forbidden" |
        | error.message | /observer/  |
      And the folder "<journal>" is empty

  Rule: The day is a real date, and the segment is a time with a length

    Background:
      Given the caller has a new observer key "desk"

    Example: The last second of a leap day
      When the caller uploads:
        | day     | 20280229 |            |
        | segment | 235959_1 |            |
        | files   | sound    | audio.flac |
      Then the status is 200

    Scenario Outline: <day> and <time>
      When the caller uploads:
        | day     | <day>  |            |
        | segment | <time> |            |
        | files   | sound  | audio.flac |
      Then the status is 400
      And the reply has:
        | error.code    | "invalid_request" |
        | error.message | /<form>/          |
      And the folder "<journal>" is empty

      Examples:
        | day         | time       | form           |
        | 20260229    | 090000_300 | YYYYMMDD       |
        | ../20260301 | 090000_300 | YYYYMMDD       |
        | 20260301    | 240000_300 | HHMMSS_seconds |
        | 20260301    | 090000     | HHMMSS_seconds |

  Rule: No name can leave its folder, pose as an output, or share its stem with another recording

    Scenario Outline: <name> beside a good file
      Given the caller has a new observer key "desk"
      When the caller uploads:
        | day     | 20260301   |            |
        | segment | 090000_300 |            |
        | files   | sound      | audio.flac |
        | files   | other      | <name>     |
      Then the status is 400
      And the reply has:
        | error.code    | "invalid_request" |
        | error.message | /<fault>/         |
      And the folder "<journal>" is empty

      Examples:
        | name         | fault             |
        | ../up.flac   | has a folder      |
        | in\\side.wav | has a folder      |
        | ..           | starts with a dot |
        | screen.JSONL | kept for outputs  |
        | Audio.wav    | shares its stem   |

  Rule: The size of a file and the number of files have limits

    Background:
      Given the environment variable HOLDPOINT_LIMITS is "upload_bytes=5,upload_files=2"
      And the caller has a new observer key "desk"

    Example: Exactly the limit
      When the caller uploads:
        | day     | 20260301   |            |
        | segment | 090000_300 |            |
        | files   | 12345      | audio.flac |
      Then the folder "<journal>" holds only:
        | chronicle/20260301/desk/090000_300/audio.flac | 12345 |

    Example: One byte more
      When the caller uploads:
        | day     | 20260301   |            |
        | segment | 090000_300 |            |
        | files   | 123456     | audio.flac |
      Then the status is 413
      And the reply has:
        | error.code    | "too_large"    |
        | error.message | /upload_bytes/ |
      And the folder "<journal>" is empty

    Example: One file too many
      When the caller uploads:
        | day     | 20260301   |            |
        | segment | 090000_300 |            |
        | files   | sound      | one.flac   |
        | files   | sound      | two.flac   |
        | files   | sound      | three.flac |
      Then the status is 413
      And the reply has:
        | error.code    | "too_large"    |
        | error.message | /upload_files/ |
      And the folder "<journal>" is empty
