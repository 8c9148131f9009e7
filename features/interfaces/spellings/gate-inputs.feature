Feature: How a gate's inputs may be written
  Settings come from files and environments, in which every value is text.

  Background:
    Given the "nightly" gate reads these inputs:
      | from     | name    | type   | default |
      | settings | version | string |         |
      | settings | live    | bool   |         |
      | request  | images  | int    | 2       |
      | request  | share   | double | 0.5     |
    And the "nightly" gate has these rules:
      | code            | require                 |
      | old_version     | settings.version == "6" |
      | too_many_images | request.images <= 10    |
    And the "nightly" gate sums up:
      | live   | settings.live  |
      | images | request.images |
      | share  | request.share  |
    And the setting "version" is "6"
    And the setting "live" is false

  Rule: The usual spellings of a value are understood

    Example: A number fills a text field
      Given the setting "version" is 6
      When the "nightly" preflight runs
      Then the run may start

    Scenario Outline: A setting typed as "<typed>" means <meaning>
      Given the setting "live" is "<typed>"
      When the "nightly" preflight runs
      Then the summary gives "live" as <meaning>

      Examples:
        | typed | meaning |
        | TRUE  | true    |
        | On    | true    |
        | 1     | true    |
        | false | false   |
        | no    | false   |
        | 0     | false   |

    Scenario Outline: "<typed>" is read as <meaning> for <name>
      Given the request sets "<name>" to "<typed>"
      When the "nightly" preflight runs
      Then the summary gives "<name>" as <meaning>

      Examples:
        | name   | typed   | meaning     |
        | images | +3      | 3           |
        | images | -3      | -3          |
        | images | 3.0     | 3           |
        | images | 3.00    | 3           |
        | share  | 12.75   | 12.75       |
        | share  | .25     | 0.25        |
        | share  | 2.      | 2           |
        | share  | -1e-2   | -0.01       |
        | share  | 1E10    | 10000000000 |
        | images | 0       | 0           |
        | images | 1000000 | 1000000     |

    Example: Spaces around a number do no harm
      Given the request sets "images" to " 7 "
      When the "nightly" preflight runs
      Then the summary gives "images" as 7

    Example: One name in two letter cases, with one value, is accepted
      Given this request:
        | images | 4 |
        | IMAGES | 4 |
      When the "nightly" preflight runs
      Then the summary gives "images" as 4

  Rule: A value that is mistyped, or could mean two things, is refused with the cause

    Scenario Outline: "<typed>" is not taken for <name>
      Given the request sets "<name>" to "<typed>"
      When the "nightly" preflight runs
      Then the run is refused only with "input_invalid"
      And the refusal mentions "<cause>"
      And there is no summary

      Examples:
        | name   | typed               | cause                 |
        | images | 2.5                 | a whole number        |
        | images |                     | a whole number        |
        | images | 010                 | octal                 |
        | images | 12,345,678          | thousands or decimals |
        | images | 9223372036854775808 | at most 64 bits       |
        | share  | 0,5                 | thousands or decimals |
        | share  | 0x10                | must be a number, but |
        | share  | 1e999               | must be a number, but |
        | images | x3                  | a whole number        |
        | images | 3.01                | a whole number        |
        | share  | 1.5x                | must be a number, but |
        | share  |                     | must be a number, but |

    Example: A yes or no is refused for a text setting
      Given the setting "version" is true
      When the "nightly" preflight runs
      Then the run is refused only with "input_invalid"

    Example: A yes or no is refused for a number
      Given the request sets "images" to true
      When the "nightly" preflight runs
      Then the run is refused only with "input_invalid"

    Example: One name in two letter cases, with two values, is refused
      Given this request:
        | images | 11 |
        | IMAGES | 9  |
        | Images | 8  |
      When the "nightly" preflight runs
      Then the run is refused only with "input_invalid"
      And the refusal mentions "given twice"
