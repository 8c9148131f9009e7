@interface
Feature: Uploading recordings
  An observer deletes its copy once it is told that a recording is stored.
  So an upload is stored whole or not at all, and sending it again is always safe.

  Background:
    Given a journal whose models charge $0.01 for each answer
    And a server that knows the observer key "desk"

  Rule: Files are stored byte for byte, under the day, the key's name and the segment

    Example: A recording larger than any buffer
      When it uploads "audio.flac" of 40000000 bytes
      Then "audio.flac" holds those 40000000 bytes

    Example: The files come before the fields that say where they go
      When it uploads, ahead of the day and the segment:
        | audio.flac | sound |
        | écran.webm | sight |
      Then the journal holds exactly:
        | chronicle/20260301/desk/090000_300/audio.flac | sound |
        | chronicle/20260301/desk/090000_300/écran.webm | sight |

  Rule: A file of zero bytes is dropped

    Example: Another file is left
      When it uploads:
        | audio.flac | sound |
        | empty.flac |       |
      Then the receipt is:
        """
        { "files": ["audio.flac"], "bytes": 5, "dropped": ["empty.flac"] }
        """
      And the segment holds only "audio.flac"

    Example: None is left
      When it uploads:
        | empty.flac | |
      Then the upload is refused with 400 "invalid_request", mentioning "no file with any content"
      And the journal holds nothing

  Rule: The same upload again is harmless, and different content never overwrites

    Background:
      Given it uploaded:
        | audio.flac | sound |

    Example: The same file, with a new one
      When it uploads:
        | audio.flac  | sound |
        | screen.webm | sight |
      Then the upload is accepted
      And the journal holds exactly:
        | chronicle/20260301/desk/090000_300/audio.flac  | sound |
        | chronicle/20260301/desk/090000_300/screen.webm | sight |

    Scenario Outline: A new file comes with <clash>
      When it uploads:
        | screen.webm | sight |
        | <name>      | noise |
      Then the upload is refused with 409 "conflict", mentioning "audio.flac"
      And the journal holds exactly:
        | chronicle/20260301/desk/090000_300/audio.flac | sound |

      Examples:
        | clash                              | name       |
        | different content of the same size | audio.flac |
        | the same name in capitals          | AUDIO.FLAC |
        | the same stem                      | audio.wav  |

  Rule: Of uploads that clash at the same moment, one wins

    Example: Four recordings want one stem
      When it uploads these at the same time, each by itself:
        | audio.flac | a    |
        | audio.flac | bb   |
        | Audio.flac | ccc  |
        | audio.wav  | dddd |
      Then one of them is stored, and the others are conflicts

  Rule: An upload that does not finish leaves nothing

    Example: The sender hangs up
      When it hangs up half way through a file
      Then the journal holds nothing
