@in-process
Feature: Names in the journal
  The journal is a folder that people copy between Linux, macOS and Windows.
  It takes only names that mean the same on each, so that no recording can replace another.

  Rule: A day is a real date, written as YYYYMMDD

    Scenario Outline: The journal <verdict> the day <day>
      When an observer gives the day "<day>"
      Then the journal <verdict> it

      Examples:
        | day       | verdict |
        | 20260101  | takes   |
        | 20261231  | takes   |
        | 20260431  | refuses |
        | 20260300  | refuses |
        | 20261301  | refuses |
        | 00000101  | refuses |
        | 2026031   | refuses |
        | 202603001 | refuses |

      Examples: Leap years
        | day      | verdict |
        | 20260229 | refuses |
        | 20280229 | takes   |
        | 21000229 | refuses |
        | 20000229 | takes   |

  Rule: A segment is a time of day and a length in seconds

    Scenario Outline: The journal <verdict> the segment <segment>
      When an observer gives the segment "<segment>"
      Then the journal <verdict> it

      Examples:
        | segment       | verdict |
        | 090000_300    | takes   |
        | 235959_1      | takes   |
        | 240000_300    | refuses |
        | 096000_300    | refuses |
        | 090000_0      | refuses |
        | 1090000_300   | refuses |
        | 090000_300/up | refuses |

  Rule: A file's name must be one that every disk can store

    Scenario Outline: The journal <verdict> the name "<name>"
      When an observer gives the file name "<name>"
      Then the journal <verdict> it

      Examples:
        | name              | verdict |
        | team call.v2.flac | takes   |
        |                   | refuses |
        | up/audio.flac     | refuses |
        | 09:00.flac        | refuses |
        | .audio.flac       | refuses |
        | audio.            | refuses |
        | audio.JSONL       | refuses |

      Examples: Windows keeps some names for devices
        | name         | verdict |
        | NUL          | refuses |
        | com1.flac    | refuses |
        | lpt1 .flac   | refuses |
        | falcon.flac  | takes   |
        | concert.flac | takes   |

    Scenario Outline: A name has at most 200 bytes, so the journal <verdict> <count> times "<letter>"
      When an observer gives a file name of <count> times "<letter>"
      Then the journal <verdict> it

      Examples:
        | count | letter | verdict |
        | 200   | a      | takes   |
        | 201   | a      | refuses |
        | 100   | é      | takes   |
        | 101   | é      | refuses |

  Rule: No two recordings share an output

    Example: An output is named after its recording
      Then what is learnt from "call.v2.flac" goes to "call.v2.jsonl"

    Scenario Outline: The journal <verdict> "<names>" together
      When an observer gives the file names "<names>"
      Then the journal <verdict> it

      Examples:
        | names                       | verdict |
        | call.1.flac and call.2.flac | takes   |
        | call.flac and call.mp4      | refuses |
        | Call.flac and call.flac     | refuses |
        | straße.flac and STRASSE.mp4 | refuses |
        | STRAẞE.flac and strasse.mp4 | refuses |
