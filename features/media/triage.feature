@files @media
Feature: Triage of recordings
  Models charge for silence and invent words for it, and a corrupt file can be retried for ever.
  So each recording gets a verdict first, from decoders and detectors that cost nothing.

  Rule: Sound is worth transcribing only if somebody speaks

    Scenario Outline: A recording that holds <sound> is <verdict>
      Given the recording "take.flac" holds <sound>
      When the recording is triaged
      Then its verdict is "<verdict>", for the reason "<reason>"
      And it is treated as "audio"

      Examples:
        | sound              | verdict | reason             |
        | 1 second of speech | usable  | ok                 |
        | silence            | empty   | no_decodable_audio |

  Rule: A screen is worth describing each time that it shows something new, unless a mask hides it

    Example: Each of two different screens is worth describing
      Given the recording "take.mp4" shows 2 different screens
      When the recording is triaged
      Then its verdict is "usable", for the reason "ok"
      And the number of qualifying frames is 2

    Example: A screen that is all masked is empty
      Given the recording "take.mp4" shows only a masked window
      When the recording is triaged
      Then its verdict is "empty", for the reason "no_decodable_frames"

  Rule: A damaged recording is never reported as whole

    Example: Speech that was cut short is damaged
      Given the recording "take.flac" holds speech
      But the end of the recording is lost
      When the recording is triaged
      Then its verdict is "partial", for the reason "damaged_input"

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
