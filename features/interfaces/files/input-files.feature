@interface
Feature: Settings, request and data files
  A gate reads the settings file that the pipeline already has, which other programs share.
  What was typed reaches the gate unchanged, and nothing ambiguous is guessed.

  Background:
    Given a file "holdpoint.yaml" with:
      """
      gates:
        nightly:
          settings:
            region: { type: string, default: '' }
            live: { type: string, default: '' }
            colour: { type: string, default: '' }
            note: { type: string, default: '' }
          summary: { region: settings.region, live: settings.live, colour: settings.colour, note: settings.note }
      """

  Rule: Settings may be YAML, JSON or .env, told by the name or else by the content

    Scenario Outline: <name> holding <text>
      Given a file "<name>" with '<text>'
      When I run "holdpoint preflight nightly --settings <name> --json"
      Then the JSON output has:
        | budget_summary.region | "eu" |

      Examples:
        | name            | text               |
        | run.yaml        | region: eu         |
        | run.json        | { "region": "eu" } |
        | .env.production | region=eu          |
        | settings        | region=eu          |
        | settings        | region: eu         |

    Example: A .env file with export, quotes and comments
      Given a file ".env" with:
        """
        # Where it runs
        export REGION = "eu # west"
        LIVE=yes # for now
        COLOUR=#fff
        NOTE='$HOME'
        """
      When I run "holdpoint preflight nightly --settings .env --json"
      Then the JSON output has:
        | budget_summary | { "region": "eu # west", "live": "yes", "colour": "#fff", "note": "$HOME" } |

    # A request may have no key that the gate does not declare, and this gate declares none.
    Scenario Outline: An empty <name> sets nothing
      Given a file "<name>" with ""
      When I run "holdpoint preflight nightly --settings <name> --request <name> --json"
      Then the JSON output has:
        | ok             | true                                                   |
        | budget_summary | { "region": "", "live": "", "colour": "", "note": "" } |

      Examples:
        | name     |
        | run.yaml |
        | run.json |
        | .env     |

  Rule: A number reaches the gate as it was typed

    Scenario Outline: <typed> in <name>
      Given a file "<name>" with '{ "note": <typed> }'
      When I run "holdpoint preflight nightly --settings <name> --json"
      Then the JSON output has:
        | budget_summary.note | "<typed>" |

      Examples:
        | name     | typed               |
        | run.yaml | 007                 |
        | run.json | 1.10                |
        | run.json | 9223372036854775807 |

  Rule: Another program's odd value does not spoil the file

    Example: Tags, patterns and repeats that the gate never reads
      Given a file "run.yaml" with:
        """
        bucket: !Ref Storage
        ignore: *.tmp
        other: { port: 1, port: 2 }
        region: eu
        region: eu
        """
      When I run "holdpoint preflight nightly --settings run.yaml --json"
      Then the JSON output has:
        | budget_summary.region | "eu" |

  Rule: What could be read two ways is refused with its place

    Scenario Outline: <case>
      Given a file "<name>" with:
        """
        <first>
        <second>
        """
      When I run "holdpoint preflight nightly --settings <name> --json"
      Then the JSON error is "invalid_request", mentioning "<words>"

      Examples:
        | case                   | name     | first          | second         | words                                     |
        | Two values in YAML     | run.yaml | live: true     | live: false    | line 2, column 1: live is given twice     |
        | Two values in .env     | .env     | LIVE=true      | LIVE=false     | line 2, column 1: LIVE is given twice     |
        | Two values in JSON     | run.json | {"live": true, | "live": false} | line 2, column 1: live is given twice     |
        | YAML in a .env file    | .env     | LIVE=true      | region: eu     | must be NAME=value                        |
        | .env in a YAML file    | run.yaml | LIVE=true      | REGION=eu      | a name that ends in .env                  |
        | A comment in bare JSON | settings | { // for now   | "live": true } | comment that neither JSON nor YAML allows |

  Rule: A data file, such as plan metadata, must be sound JSON or YAML throughout

    Example: YAML data
      Given a file "plan.yaml" with "guardrails: { max_steps: 10 }"
      When I run "holdpoint plan load p1 plan.yaml --json"
      Then the JSON output has:
        | guardrails.max_steps | 10 |

    Scenario Outline: <case>
      Given a file "holdpoint.yaml" with "version: 1"
      And the environment variable HOLDPOINT_LIMITS is "nesting_depth=2"
      And a file "plan.json" with '<text>'
      When I run "holdpoint plan load p1 plan.json --json"
      Then the JSON error is "<code>", mentioning "<words>"

      Examples:
        | case             | text               | code            | words                       |
        | An empty file    |                    | invalid_request | is empty                    |
        | A missing value  | { "a": x }         | invalid_request | line 1, column 8            |
        | A trailing comma | { "a": 1, }        | invalid_request | a comma may not come before |
        | A key twice      | { "a": 1, "a": 2 } | invalid_request | a is given twice            |
        | Too deep         | [[[]]]             | too_large       | raise nesting_depth         |

    Example: Large data must be JSON
      Given a file "holdpoint.yaml" with "version: 1"
      And the environment variable HOLDPOINT_LIMITS is "file_bytes=10"
      And a file "plan.yaml" with "guardrails: { max_steps: 10 }"
      When I run "holdpoint plan load p1 plan.yaml --json"
      Then the JSON error is "too_large", mentioning "Save it as JSON"
