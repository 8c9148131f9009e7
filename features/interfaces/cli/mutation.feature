@interface
Feature: holdpoint test --mutate
  If the policy can be weakened with every scenario still green, the scenarios do not hold it in place.

  Background:
    Given a file "holdpoint.yaml" with "guardrails: { max_cost: 5 }"
    And a file "features/limits.feature" with:
      """
      Feature: Limits
        Example: A dear call
          When the agent makes a call that could cost $100.00
          Then the call is refused with "budget_exhausted"
      """

  Rule: A change that no scenario notices fails the run

    Example: The limit could be doubled
      When I run "holdpoint test --mutate"
      Then the exit status is 1
      And standard output contains "holdpoint.yaml:1:15  guardrails.max_cost: raised from $5.00 to $10.00"
      And standard output contains "When the agent makes a call that could cost $5.01"

    Example: A script gets the place and the change
      When I run "holdpoint test --mutate --json"
      Then the exit status is 1
      And the JSON output has:
        | survivors.0.path   | /guardrails\.max_cost/ |
        | survivors.0.change | /raised/               |

    Example: A scenario at the boundary notices every change
      Given in the file "features/limits.feature", "$100.00" is changed to "$5.01"
      When I run "holdpoint test --mutate"
      Then the exit status is 0
      And standard output contains "noticed 2 of 2 changes"

  Rule: A number in a gate's rule is loosened by one

    Background:
      Given a file "holdpoint.yaml" with:
        """
        gates:
          nightly:
            request: { images: int }
            rules: [{ code: too_many_images, require: request.images <= 4 }]
        """
      And a file "features/limits.feature" with:
        """
        Feature: Limits
          Example: A large run
            Given the request sets "images" to 100
            When the "nightly" preflight runs
            Then the run is refused with "too_many_images"
        """

    Example: No scenario stands at the boundary
      When I run "holdpoint test --mutate"
      Then the exit status is 1
      And standard output contains "gates.nightly.rules[0].require: loosened from 4 to 5"
      And standard output contains 'Given the request sets "images" to 5'

    Example: One does
      Given in the file "features/limits.feature", "100" is changed to "5"
      When I run "holdpoint test --mutate"
      Then the exit status is 0
      And standard output contains "noticed 2 of 2 changes"

  Rule: Every key that can loosen the policy is tried, and the rest are named

    Background:
      Given a file "holdpoint.yaml" with:
        """
        providers: { main: { api: openai, base_url: 'https://models.example/v1' } }
        guardrails: { max_cost: 5 }
        budgets: { support: { max_cost: 100, per: month } }
        """

    Example: A monthly budget could become a daily one
      When I run "holdpoint test --mutate --report report.html"
      Then the exit status is 1
      And standard output contains "budgets.support.per: changed from month to day"
      And standard output contains "No scenario reaches a real provider or folder: providers.*.api, providers.*.base_url"
      And the file "report.html" contains "providers.*.base_url"

  Rule: The plain run comes first

    Example: Nothing is weakened while a scenario fails
      Given in the file "features/limits.feature", "$100.00" is changed to "$1.00"
      When I run "holdpoint test --mutate"
      Then the exit status is 1
      And standard output contains "Mutation: not tried"

    Example: A report holds only the plain run
      When I run "holdpoint test --mutate --junit junit.xml"
      Then the file "junit.xml" contains 'tests="1" skipped="0" failures="0"'
