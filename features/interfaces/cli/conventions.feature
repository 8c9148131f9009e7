@interface
Feature: What every command has in common
  Scripts and CI jobs act on a command's exit status and its JSON, so both must hold when things go wrong too.

  Rule: The program explains itself

    Example: Help lists the commands and the exit statuses
      When I run "holdpoint --help"
      Then the exit status is 0
      And standard output contains "preflight"
      And standard output contains "Exit status"

    Example: A command's help includes the common options
      When I run "holdpoint plan load --help"
      Then standard output contains "--store"

    Example: No command is bad usage
      When I run "holdpoint"
      Then the exit status is 2
      And standard error contains "Name one of the commands below."
      And standard output is empty

  Rule: With --json, standard output is one JSON document whatever happens

    Scenario Outline: Bad usage
      When I run "<command>"
      Then the exit status is 2
      And the JSON error is "invalid_request", mentioning "<cause>"

      Examples:
        | command                               | cause               |
        | holdpoint chek --json                 | Did you mean check? |
        | holdpoint check --bogus --json        | --bogus             |
        | holdpoint --json plan show            | id                  |
        | holdpoint plan --json                 | export              |
        | holdpoint plan list extra --json      | Too many arguments  |
        | holdpoint plan list --store '' --json | It is empty         |

    Example: Help
      When I run "holdpoint --help --json"
      Then the JSON output has:
        | help | /Usage: holdpoint/ |

    Example: A policy that cannot be used lists its faults
      Given a file "holdpoint.yaml" with "guardrails: { max_stpes: 3 }"
      When I run "holdpoint route --json"
      Then the exit status is 2
      And the JSON error is "invalid_policy", mentioning "Did you mean max_steps?"
      And the JSON output has:
        | error.faults.0.path | "guardrails.max_stpes" |
        | error.faults.0.line | 1                      |

    Example: A mistyped limit
      Given the environment variable HOLDPOINT_LIMITS is "file_byte=10"
      When I run "holdpoint plan list --json"
      Then the exit status is 2
      And the JSON error is "invalid_request", mentioning "file_bytes"

    Example: A store that cannot be used is an outage
      Given a file "notes.txt" with "These are somebody's notes, and not a database at all."
      When I run "holdpoint plan list --store notes.txt --json"
      Then the exit status is 3
      And the JSON error is "store_unavailable", mentioning "notes.txt"

    Example: A dropped model's warning goes to standard error
      Given a file "holdpoint.yaml" with "models: { atlas: { vision: maybe }, sage: {} }"
      When I run "holdpoint models list --json"
      Then the JSON output has:
        | length | 1      |
        | 0.name | "sage" |
      And standard error contains "atlas"

  Rule: The store is the option's, else the environment's, else beside the policy

    Background:
      Given a file "plan.json" with "{}"

    Example: Beside the policy, which is named before the command
      When I run "holdpoint --policy team/holdpoint.yaml plan load p1 plan.json"
      Then the folder "team" holds only:
        | .holdpoint/state.db |

    Example: From the environment
      Given the environment variable HOLDPOINT_STORE is "shared.db"
      When I run "holdpoint plan load p1 plan.json"
      Then the folder "." holds only:
        | plan.json |
        | shared.db |

    Example: The option wins
      Given the environment variable HOLDPOINT_STORE is "shared.db"
      When I run "holdpoint plan load p1 plan.json --store memory"
      Then the exit status is 0
      And the folder "." holds only:
        | plan.json |

  Rule: Text from a file cannot steer the terminal

    Background:
      Given a file "holdpoint.yaml" with:
        """
        gates:
          nightly:
            rules: [{ code: never, require: "false", message: "Gone\e[2J\x9b2J" }]
        """

    Example: For a person, control characters are spelled out
      When I run "holdpoint preflight nightly"
      Then standard output contains "Gone\u001b[2J"
      And the terminal gets no control characters

    Example: In JSON they keep their meaning
      When I run "holdpoint preflight nightly --json"
      Then the JSON output has:
        | failures.0.message | "Gone\u001b[2J\u009b2J" |
      And the terminal gets no control characters
