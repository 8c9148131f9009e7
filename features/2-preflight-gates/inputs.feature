@preflight-gates
Feature: A gate's inputs
  Settings come from files and environments that people type by hand.
  A gate reads the usual spellings, and guesses at nothing.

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

  Rule: An input with no default must be given

    Example: An input that is left out takes its default
      When the "nightly" preflight runs
      Then the run may start
      And the summary gives "images" as 2

    Example: A run is refused when a required input is left out
      Given the setting "version" is missing
      When the "nightly" preflight runs
      Then the run is refused only with "input_missing"
      And the refusal points at "version"
      And there is no summary

    Example: The rules that do not need the missing input still run
      Given the setting "version" is missing
      And the request sets "images" to 11
      When the "nightly" preflight runs
      Then the run is refused with exactly these:
        | input_missing   |
        | too_many_images |

    Example: A rule whose condition needs the missing input is skipped
      Given the "nightly" gate has these rules:
        | code           | when          | require                             |
        | live_and_large | settings.live | request.images <= 1                 |
        | half_known     |               | settings.live && request.images > 0 |
      And the setting "live" is missing
      When the "nightly" preflight runs
      Then the run is refused only with "input_missing"

    Example: A rule about the settings still runs when the request is mistyped
      Given the setting "version" is "5"
      And the request sets "images" to "many"
      When the "nightly" preflight runs
      Then the run is refused with exactly these:
        | input_invalid |
        | old_version   |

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
        | yes   | true    |
        | On    | true    |
        | 1     | true    |
        | false | false   |
        | no    | false   |
        | off   | false   |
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

    Example: An input's name may come in any letter case
      Given the request sets "IMAGES" to 7
      When the "nightly" preflight runs
      Then the summary gives "images" as 7

  Rule: A value that is mistyped, or could mean two things, is refused with the cause

    Scenario Outline: "<typed>" is not taken for <name>
      Given the request sets "<name>" to "<typed>"
      When the "nightly" preflight runs
      Then the run is refused only with "input_invalid"
      And the refusal mentions "<cause>"
      And there is no summary

      Examples:
        | name   | typed               | cause                 |
        | images | three               | a whole number        |
        | images | 2.5                 | a whole number        |
        | images |                     | a whole number        |
        | images | 1.000               | thousands or decimals |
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

    Example: A word that is neither yes nor no is refused for a yes-or-no setting
      Given the setting "live" is "maybe"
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

  Rule: Settings may hold more than the gate needs, but a request may not

    Example: A setting of another program is ignored
      Given the setting "database_pool" is 20
      When the "nightly" preflight runs
      Then the run may start

    Example: A misspelt request key is refused
      Given the request sets "imagse" to 3
      When the "nightly" preflight runs
      Then the run is refused only with "input_unknown"
      And the refusal mentions "Did you mean images?"

  Rule: A preflight that cannot be understood is refused, and guesses no summary

    @in-process
    Scenario Outline: A preflight with <case> is refused
      Then the gate "<gate>" answers <inputs> with "<code>"

      Examples:
        | case                          | gate    | inputs                                                          | code            |
        | an unknown gate               | weekly  | {}                                                              | unknown_gate    |
        | a misspelt part               | nightly | { setings: {} }                                                 | invalid_request |
        | a list for its parts          | nightly | []                                                              | invalid_request |
        | a list for its request        | nightly | { settings: { version: 6, live: no }, request: [] }             | input_invalid   |
        | a blank setting               | nightly | { settings: { version: null, live: no } }                       | input_invalid   |
        | a number that has lost digits | nightly | { settings: { version: 12345678901234567890, live: no } }       | input_invalid   |
        | an endless number for a text  | nightly | { settings: { version: .inf, live: no } }                       | input_invalid   |
        | a list for a number           | nightly | { settings: { version: 6, live: no }, request: { share: [1] } } | input_invalid   |
