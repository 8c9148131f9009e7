@interface
Feature: Uploading recordings
  An observer deletes its copy once it is told that a recording is stored.
  So an upload is stored whole or not at all, and sending it again is always safe.

  Background:
    Given a file "holdpoint.yaml" with:
      """
      media: { journal: <journal> }
      """
    And the policy in this folder is in force
    And the caller has a new observer key "desk"

  Rule: Files are stored byte for byte, under the day, the key's name and the segment

    Example: The files come before the fields that say where they go
      When the caller uploads:
        | files   | sound      | audio.flac |
        | files   | sight      | écran.webm |
        | day     | 20260301   |            |
        | segment | 090000_300 |            |
      Then the folder "<journal>" holds only:
        | chronicle/20260301/desk/090000_300/audio.flac | sound |
        | chronicle/20260301/desk/090000_300/écran.webm | sight |

  Rule: A file of zero bytes is dropped

    Example: Another file is left
      When the caller uploads:
        | day     | 20260301   |            |
        | segment | 090000_300 |            |
        | files   | sound      | audio.flac |
        | files   |            | empty.flac |
      Then the status is 200
      And the reply is:
        """
        { "files": ["audio.flac"], "bytes": 5, "dropped": ["empty.flac"] }
        """
      And the folder "<journal>" holds only:
        | chronicle/20260301/desk/090000_300/audio.flac | sound |

    Example: None is left
      When the caller uploads:
        | day     | 20260301   |            |
        | segment | 090000_300 |            |
        | files   |            | empty.flac |
      Then the status is 400
      And the reply has:
        | error.code    | "invalid_request"          |
        | error.message | /no file with any content/ |
      And the folder "<journal>" is empty

  Rule: The same upload again is harmless, and different content never overwrites

    Background:
      Given the caller uploads:
        | day     | 20260301   |            |
        | segment | 090000_300 |            |
        | files   | sound      | audio.flac |

    Example: The same file, with a new one
      When the caller uploads:
        | day     | 20260301   |             |
        | segment | 090000_300 |             |
        | files   | sound      | audio.flac  |
        | files   | sight      | screen.webm |
      Then the status is 200
      And the folder "<journal>" holds only:
        | chronicle/20260301/desk/090000_300/audio.flac  | sound |
        | chronicle/20260301/desk/090000_300/screen.webm | sight |

    Scenario Outline: A new file comes with <clash>
      When the caller uploads:
        | day     | 20260301   |             |
        | segment | 090000_300 |             |
        | files   | sight      | screen.webm |
        | files   | noise      | <name>      |
      Then the status is 409
      And the reply has:
        | error.code    | "conflict"    |
        | error.message | /audio\.flac/ |
      And the folder "<journal>" holds only:
        | chronicle/20260301/desk/090000_300/audio.flac | sound |

      Examples:
        | clash                              | name       |
        | different content of the same size | audio.flac |
        | the same name in capitals          | AUDIO.FLAC |
        | the same stem                      | audio.wav  |
