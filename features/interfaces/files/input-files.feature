@interface @files
Feature: Settings, request and data files
  A gate reads the settings file that the pipeline already has, which other programs share.
  What was typed reaches the gate unchanged, and nothing ambiguous is guessed.

  Rule: Settings may be YAML, JSON or .env, told by the name or else by the content

    Scenario Outline: <name> holding <text>
      Given a settings file "<name>" that reads '<text>'
      When the settings file "<name>" is read
      Then the file that was read holds:
        | region | eu |

      Examples:
        | name            | text               |
        | run.yaml        | region: eu         |
        | run.json        | { "region": "eu" } |
        | .env.production | region=eu          |
        | settings        | region=eu          |
        | settings        | region: eu         |

    Example: A .env file with export, quotes and comments
      Given a settings file ".env" that reads:
        """
        # Where it runs
        export REGION = "eu # west"
        LIVE=yes # for now
        COLOUR=#fff
        NOTE='$HOME'
        """
      And that file is saved with "CRLF line ends"
      When the settings file ".env" is read
      Then the file that was read holds:
        | REGION | eu # west |
        | LIVE   | yes       |
        | COLOUR | #fff      |
        | NOTE   | $HOME     |

    Scenario Outline: An empty <name> sets nothing
      Given a settings file "<name>" that reads ""
      When the settings file "<name>" is read
      Then the file that was read holds nothing

      Examples:
        | name     |
        | run.yaml |
        | run.json |
        | .env     |

  Rule: A number reaches the gate as it was typed

    Scenario Outline: <typed> in <name>
      Given a settings file "<name>" that reads '{ "version": <typed> }'
      When the settings file "<name>" is read
      Then the file that was read holds:
        | version | <typed> |

      Examples:
        | name     | typed               |
        | run.yaml | 007                 |
        | run.json | 1.10                |
        | run.json | 9223372036854775807 |

  Rule: Another program's odd value does not spoil the file

    Example: Tags, patterns and repeats that the gate never reads
      Given a settings file "run.yaml" that reads:
        """
        bucket: !Ref Storage
        ignore: *.tmp
        other: { port: 1, port: 2 }
        region: eu
        region: eu
        """
      When the settings file "run.yaml" is read
      Then the file that was read holds:
        | region | eu |

  Rule: What could be read two ways is refused with its place

    Scenario Outline: <case>
      Given a settings file "<name>" that reads:
        """
        <first>
        <second>
        """
      When the settings file "<name>" is read
      Then the file that was read is refused, saying "<words>"

      Examples:
        | case                   | name     | first          | second         | words                                     |
        | Two values in YAML     | run.yaml | live: true     | live: false    | line 2, column 1: live is given twice     |
        | Two values in .env     | .env     | LIVE=true      | LIVE=false     | line 2, column 1: LIVE is given twice     |
        | Two values in JSON     | run.json | {"live": true, | "live": false} | line 2, column 1: live is given twice     |
        | YAML in a .env file    | .env     | LIVE=true      | region: eu     | must be NAME=value                        |
        | .env in a YAML file    | run.yaml | LIVE=true      | REGION=eu      | a name that ends in .env                  |
        | A comment in bare JSON | settings | { // for now   | "live": true } | comment that neither JSON nor YAML allows |

    Scenario Outline: Pasted with <form>
      Given a settings file "run.yaml" that reads:
        """
        region: eu
        limits:
          images: 3
        """
      And that file is saved with "<form>"
      When the settings file "run.yaml" is read
      Then the file that was read is refused, saying "no-break space"

      Examples:
        | form                                 |
        | no-break spaces for indentation      |
        | a no-break space after the first key |

  Rule: A data file, such as plan metadata, must be sound JSON or YAML throughout

    Example: YAML data
      Given a data file "plan.yaml" that reads "guardrails: { max_steps: 10 }"
      When the data file "plan.yaml" is read
      Then the file that was read holds:
        | guardrails.max_steps | 10 |

    Scenario Outline: <case>
      Given files are read with nesting_depth limited to 2
      And a data file "plan.json" that reads '<text>'
      When the data file "plan.json" is read
      Then the file that was read is refused, saying "<words>"

      Examples:
        | case             | text               | words                       |
        | An empty file    |                    | is empty                    |
        | A missing value  | { "a": x }         | line 1, column 8            |
        | A trailing comma | { "a": 1, }        | a comma may not come before |
        | A key twice      | { "a": 1, "a": 2 } | a is given twice            |
        | Too deep         | [[[]]]             | raise nesting_depth         |

    Example: Large data must be JSON
      Given files are read with file_bytes limited to 10
      And a data file "plan.yaml" that reads "guardrails: { max_steps: 10 }"
      When the data file "plan.yaml" is read
      Then the file that was read is refused, saying "Save it as JSON"
