@interface
Feature: holdpoint replay
  The owner of a policy tries a change on the traffic in the store, from a terminal or in CI.

  Background:
    Given a file "holdpoint.yaml" with "{ routing: { default_model: atlas } }"
    And a file "new.yaml" with "{ routing: { default_model: wren } }"

  Rule: It says what would change, for a person or as JSON

    Background:
      Given I have run "holdpoint task add --prompt Hello"
      And I have run "holdpoint worker --drain --exec echo"

    Example: As JSON
      When I run "holdpoint replay --policy new.yaml --json"
      Then the exit status is 0
      And the JSON output has:
        | calls       | 1      |
        | changed     | 1      |
        | cost_before | "0.00" |
        | cost_after  | "0.00" |

    Example: For a person
      When I run "holdpoint replay --policy new.yaml --since 24h"
      Then standard output has the row "1 | routed differently | atlas | wren"

    Example: From a day on which nothing has happened yet
      When I run "holdpoint replay --since 2999-01-01"
      Then standard output contains "no recorded traffic"

  Rule: A store that does not exist is not taken for one with no traffic

    Example: The store's path is mistyped
      When I run "holdpoint replay --store stat.db --json"
      Then the exit status is 2
      And the JSON error is "invalid_request", mentioning "There is no store at"
      And nothing exists at "stat.db"

  Rule: A time that could mean two things is refused

    Scenario Outline: <when>
      When I run "holdpoint replay --since <when>"
      Then the exit status is 2
      And standard error contains "with its zone"

      Examples:
        | when                |
        | 01/02/2026          |
        | 2026-02-30          |
        | 2026-03-01T09:00:00 |

  Rule: The number of changes to list cannot be below zero

    Scenario Outline: --limit <limit>
      When I run "holdpoint replay --store memory --limit <limit>"
      Then the exit status is <status>

      Examples:
        | limit | status |
        | 0     | 0      |
        | -1    | 2      |
