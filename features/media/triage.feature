@files @media
Feature: Triage of recordings
  Models charge for silence and invent words for it, and a corrupt file can be retried for ever.
  So each recording gets a verdict first, from decoders and detectors that cost nothing.

  Rule: Sound is worth transcribing only if somebody speaks

    Scenario Outline: <sound> is <verdict>
      Given a sound recording of <sound>
      When the recording is triaged
      Then its verdict is "<verdict>", for the reason "<reason>"

      Examples:
        | sound                       | verdict | reason             |
        | a sentence                  | usable  | ok                 |
        | a single short word         | usable  | ok                 |
        | a very quiet sentence       | usable  | ok                 |
        | a sentence after long quiet | usable  | ok                 |
        | silence                     | empty   | no_decodable_audio |
        | loud noise                  | empty   | no_decodable_audio |
        | a steady tone               | empty   | no_decodable_audio |

    Example: Cover art does not make a video
      Given a sound recording of a sentence with cover art
      When the recording is triaged
      Then it is treated as "audio"
      And its verdict is "usable", for the reason "ok"

  Rule: A damaged recording is never reported as whole

    Scenario Outline: A <format> that was cut short is damaged
      Given the recording "take.<format>" holds speech
      But the end of the recording is lost
      When the recording is triaged
      Then its verdict is "partial", for the reason "damaged_input"

      Examples:
        | format |
        | flac   |
        | wav    |
        | mp3    |
        | ogg    |
        | m4a    |
        | webm   |
        | caf    |

    Example: A recording with bytes overwritten in the middle is damaged
      Given the recording "take.flac" holds speech
      But the middle of the recording is overwritten
      When the recording is triaged
      Then its verdict is "partial", for the reason "damaged_input"

    Example: A screen recording that stopped abruptly is damaged
      Given a screen recording of 8 different pages in webm format
      But the end of the recording is lost
      When the recording is triaged
      Then its verdict is "partial", for the reason "damaged_input"

    Scenario Outline: A live <format> recording never stated its length, and is whole
      Given a spoken recording made live in <format> format
      When the recording is triaged
      Then its verdict is "usable", for the reason "ok"

      Examples:
        | format |
        | wav    |
        | webm   |
        | ogg    |
        | mp3    |

  Rule: A file that cannot be decoded fails, and takes its kind from its name

    Scenario Outline: Meaningless bytes named .<extension> are corrupt
      Given the recording "take.<extension>" is corrupt
      When the recording is triaged
      Then its verdict is "failed", for the reason "corrupt_input"
      And it is treated as "<kind>"

      Examples:
        | extension | kind  |
        | flac      | audio |
        | mp3       | audio |
        | mp4       | video |

    Example: A playlist cannot borrow another file's speech
      Given a playlist with the extension "mp4" that names a spoken recording
      When the recording is triaged
      Then its verdict is "failed", for the reason "corrupt_input"

  Rule: A frame qualifies only if it shows something new

    Scenario Outline: A page followed by <change> has <frames> qualifying frame(s)
      Given a screen recording of a page and then <change>
      When the recording is triaged
      Then the number of qualifying frames is <frames>

      Examples:
        | change             | frames |
        | the same page      | 1      |
        | a cursor           | 1      |
        | a new line of text | 2      |

  Rule: A window that shows all four corner markers is kept from every model

    Example: A masked window over more than 80% of the screen hides the frame
      Given a screen recording in which a window with 4 markers covers 82% of the screen
      When the recording is triaged
      Then its verdict is "empty", for the reason "no_decodable_frames"

    Example: A smaller masked window leaves the rest of the screen of use
      Given a screen recording in which a window with 4 markers covers 78% of the screen
      When the recording is triaged
      Then the number of qualifying frames is 1
      And a model would see black in the middle of the screen

    Example: Three markers are not a mask
      Given a screen recording in which a window with 3 markers covers 82% of the screen
      When the recording is triaged
      Then its verdict is "usable", for the reason "ok"

    Example: What happens inside a masked window is no change
      Given a screen recording in which only the text inside a masked window changes
      When the recording is triaged
      Then the number of qualifying frames is 1

  Rule: A long recording is looked at once a second for a minute, then every five seconds

    Example: Constant motion does not cost a call for every frame
      Given a screen recording of 90 seconds that changes 10 times a second
      When the recording is triaged
      Then the number of qualifying frames is 66

    Example: Every frame of a clip of up to 30 frames is looked at
      Given a screen recording of 3 seconds that changes 10 times a second
      When the recording is triaged
      Then the number of qualifying frames is 30
