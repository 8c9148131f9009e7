@preflight-gates
Feature: A gate's inputs
  Settings come from files and environments that people type by hand.
  A gate reads the usual spellings, and guesses at nothing.

  Background:
    Given the policy says:
      """
      gates:
        nightly:
          settings: { version: string, live: bool }
          request:
            images: { type: int, default: 2 }
            share: { type: double, default: 0.5 }
          rules:
            - { code: old_version, require: settings.version == "6" }
            - { code: too_many_images, require: request.images <= 10 }
          summary: { live: settings.live, images: request.images, share: request.share }
      """
    And the setting "version" is "6"
    And the setting "live" is false

  Rule: An input with no default must be given

    Example: An input with a default is left out
      When the "nightly" preflight runs
      Then the run may start
      And the summary gives "images" as 2

    Example: A required input is left out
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

  Rule: The usual spellings of a value are understood

    Example: A number fills a text field
      Given the setting "version" is 6
      When the "nightly" preflight runs
      Then the run may start

    Scenario Outline: "<typed>" means <meaning>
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

    Example: Names come in any letter case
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
        | name   | typed | cause                 |
        | images | three | a whole number        |
        | images | 2.5   | a whole number        |
        | images |       | a whole number        |
        | images | 1.000 | thousands or decimals |
        | images | 010   | octal                 |
        | share  | 0,5   | thousands or decimals |

    Example: A word that is neither yes nor no
      Given the setting "live" is "maybe"
      When the "nightly" preflight runs
      Then the run is refused only with "input_invalid"

    Example: One name in two letter cases, with two values
      Given this request:
        | images | 1 |
        | IMAGES | 9 |
      When the "nightly" preflight runs
      Then the run is refused only with "input_invalid"
      And the refusal mentions "given twice"

  Rule: Settings may hold more than the gate needs, but a request may not

    Example: A setting of another program
      Given the setting "database_pool" is 20
      When the "nightly" preflight runs
      Then the run may start

    Example: A misspelt request key
      Given the request sets "imagse" to 3
      When the "nightly" preflight runs
      Then the run is refused only with "input_unknown"
      And the refusal mentions "Did you mean images?"
