@interface
Feature: holdpoint test
  A team's features run against its policy with no set-up. A green run must mean that something was proved.

  Background:
    Given a file "holdpoint.yaml" with "routing: { mode: active, tiers: { plan: sage } }"
    And a file "features/planning.feature" with:
      """
      Feature: Planning
        Example: Planning gets the best model
          When a "plan" task is routed
          Then it goes to "sage"
      """

  Rule: It passes only when every scenario does

    Example: The features beside the policy pass
      Given I have run "holdpoint init team"
      When I run "holdpoint test --policy team/holdpoint.yaml --json"
      Then the exit status is 0
      And the JSON output is:
        """
        {
          "ok": true, "passed": 22, "failed": 0, "problems": [],
          "untested": [], "uncovered": [], "survivors": [], "untried": []
        }
        """
      And nothing exists at "team/.holdpoint"

    Example: An expectation is wrong
      Given in the file "features/planning.feature", "sage" is changed to "atlas"
      When I run "holdpoint test"
      Then the exit status is 1
      And standard output contains "planning.feature:4"

    Example: A table that does not match shows only what differs
      Given a file "features/plans.feature" with:
        """
        Feature: Plans
          Example: Monday
            Given a plan "monday" with these guardrails:
              | max_steps       | 10    |
              | max_cost        | $2.50 |
              | call_caps.image | 3     |
            Then the plan "monday" has exactly these guardrails:
              | max_steps   | 10    |
              | max_cost    | $3.00 |
              | max_repeats | 2     |
        """
      When I run "holdpoint test"
      Then standard output contains "max_cost should be $3.00, but is $2.50."
      And standard output contains "max_repeats should be 2, but is not set."
      And standard output contains "call_caps.image should not be set, but is 3."
      And standard output does not contain "max_steps"

    Example: Rows that do not match are shown as a table
      Given a file "features/tasks.feature" with:
        """
        Feature: Tasks
          Example: A draft
            Given the task "draft" is queued
            When an operator cancels the task "draft"
            Then the tasks are:
              | id    | status    |
              | draft | completed |
        """
      When I run "holdpoint test"
      Then standard output contains "| draft | cancelled |"

    Example: A mistyped step shows the nearest real phrase
      Given in the file "features/planning.feature", "it goes to" is changed to "it gos too"
      When I run "holdpoint test"
      Then the exit status is 1
      And standard output contains "it goes to"

    Example: No scenario is found at the path that was named
      Given a file "drafts/empty.feature" with "Feature: Nothing yet"
      When I run "holdpoint test drafts --json"
      Then the exit status is 1
      And the JSON output has:
        | problems.0 | /No scenario/ |

    Example: The policy cannot be used
      Given in the file "holdpoint.yaml", "routing" is changed to "ruoting"
      When I run "holdpoint test --json"
      Then the exit status is 2
      And the JSON error is "invalid_policy", mentioning "Did you mean routing?"

  Rule: A part of the features can be run, or none

    Background:
      Given a file "features/wrong.feature" with:
        """
        Feature: Wrong
          @draft
          Example: Planning (cheap) gets the small model
            When a "plan" task is routed
            Then it goes to "wren"
        """

    Scenario Outline: holdpoint test <options>
      When I run "holdpoint test <options>"
      Then the exit status is <status>
      And standard output contains "<result>"

      Examples:
        | options             | status | result                       |
        | --tags 'not @draft' | 0      | 1 scenario passed, 0 failed  |
        | --name '(cheap)'    | 1      | 0 scenarios passed, 1 failed |
        | --tags @drfat       | 1      | No scenario matches          |
        | --dry-run           | 0      | 0 failed, 2 not run          |

    Example: A tag expression that is cut short is bad input
      When I run "holdpoint test --tags '@draft and' --json"
      Then the JSON error is "invalid_request", mentioning "@draft and"

  Rule: Cucumber's own settings have no say

    Example: A stray configuration is not read
      Given a file "cucumber.js" with "throw new Error('The stray configuration was read.');"
      When I run "holdpoint test"
      Then the exit status is 0

  Rule: Reports are written on request

    Example: JUnit and HTML
      When I run "holdpoint test --junit reports/junit.xml --html reports/run.html"
      Then the exit status is 0
      And the file "reports/junit.xml" contains "Planning gets the best model"
      And the file "reports/run.html" contains "Planning gets the best model"

    Example: JUnit names the file of a case, and explains an undefined step that a dry run found
      Given in the file "features/planning.feature", "it goes to" is changed to "it gos too"
      When I run "holdpoint test --dry-run --junit junit.xml"
      Then the exit status is 1
      And the file "junit.xml" contains 'file="features/planning.feature" line="2"'
      And the file "junit.xml" contains '<failure message="No step reads like this.'

    Scenario Outline: A path that cannot be written is bad input
      When I run "holdpoint test --junit <path> --json"
      Then the exit status is 2
      And the JSON error is "invalid_request", mentioning "<cause>"

      Examples:
        | path                     | cause             |
        | features                 | is a folder       |
        | holdpoint.yaml/junit.xml | cannot be written |
