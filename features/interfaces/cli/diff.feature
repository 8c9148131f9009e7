@interface
Feature: holdpoint diff
  The reviewer of a pull request needs to know what a change to the policy does, before any traffic meets it.

  Background:
    Given a file "old.yaml" with:
      """
      guardrails: { max_cost: 5 }
      gates:
        nightly:
          request: { images: int }
          rules: [{ code: too_many_images, require: request.images <= 4 }]
      """
    And a file "holdpoint.yaml" with:
      """
      # The same rules, in another order.
      gates:
        nightly:
          rules: [{ require: request.images<=4, code: too_many_images }]
          request: { images: { type: int } }
      guardrails: { max_cost: '5.00' }
      """
    And a file "features/limits.feature" with:
      """
      Feature: Limits
        Example: A call of $5.01 is refused
          When the agent makes a call that could cost $5.01
          Then the call is refused with "budget_exhausted"
      """

  Rule: Each change is a sentence with a direction, beside the scenarios whose result changes

    Example: Comments, order and spelling are no change
      When I run "holdpoint diff old.yaml --fail-on looser"
      Then the exit status is 0
      And standard output contains "The two policies mean the same."

    Example: A raised limit breaks a scenario
      Given in the file "holdpoint.yaml", "5.00" is changed to "10"
      When I run "holdpoint diff old.yaml --json"
      Then the exit status is 0
      And the JSON output has:
        | changes.0.path      | "guardrails.max_cost"                                        |
        | changes.0.direction | "looser"                                                     |
        | changes.0.sentence  | "The most that a plan may spend rises from $5.00 to $10.00." |
        | scenarios.0.name    | "A call of $5.01 is refused"                                 |
        | scenarios.0.before  | "passed"                                                     |
        | scenarios.0.after   | "failed"                                                     |

  Rule: With --fail-on looser, only changes that are shown to be tighter pass

    Example: A lowered bound passes
      Given in the file "holdpoint.yaml", "<=4" is changed to "<=3"
      When I run "holdpoint diff old.yaml --fail-on looser"
      Then the exit status is 0
      And standard output contains "tighter  gates.nightly.rules[0]"

    Example: A raised bound fails, with a run that it lets through
      Given in the file "holdpoint.yaml", "<=4" is changed to "<=9"
      When I run "holdpoint diff old.yaml --fail-on looser"
      Then the exit status is 1
      And standard output contains 'A run with request.images = 9 was refused with "too_many_images", and now may start.'

    Example: A condition that cannot be decided fails too
      Given in the file "holdpoint.yaml", "<=4" is changed to " * 2 <= 4"
      When I run "holdpoint diff old.yaml --fail-on looser"
      Then the exit status is 1
      And standard output contains "other    gates.nightly.rules[0]"

  Rule: Either policy may come from standard input, and neither may be faulty

    Example: The old policy is piped in, and the result is Markdown
      Given standard input holds:
        """
        guardrails: { max_cost: 5, required_confirmations: ['<b>@all|`x`'] }
        """
      When I run "holdpoint diff - old.yaml --markdown"
      Then the exit status is 0
      And standard output contains "**Looser** `guardrails.required_confirmations`"
      And standard output contains '`` "<b>@all|`x`" ``'

    Example: Standard input cannot hold both
      When I run "holdpoint diff - - --json"
      Then the exit status is 2
      And the JSON error is "invalid_request", mentioning "Only one"

    Example: Empty standard input is taken for a command that failed
      Given standard input holds:
        """
        """
      When I run "holdpoint diff - --json"
      Then the exit status is 2
      And the JSON error is "invalid_request", mentioning "is empty"

    Example: A fault is reported with its file
      Given in the file "old.yaml", "max_cost" is changed to "max_cots"
      When I run "holdpoint diff old.yaml"
      Then the exit status is 2
      And standard error contains "old.yaml:1:15"
