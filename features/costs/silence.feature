Feature: Calls that fall silent
  An agent can die in the middle of a call, and the provider still sends its bill.
  So a hold is never just dropped: it is charged, until somebody says what the call really cost.

  Background:
    Given a plan that may spend $10.00
    And $8.00 is held for a call that is still running

  Rule: A call that is not heard of for five minutes is charged in full

    Example: A silent call is still held just short of five minutes
      When 299 seconds pass
      Then the plan holds $8.00

    Example: A silent call is charged in full after five minutes
      When 5 minutes pass
      Then the call is charged an estimate of $8.00
      And the plan has spent $8.00
      And the plan holds $0.00

    Example: A silent call's money counts as spent, not held
      Given 5 minutes pass
      When the agent makes a call that could cost $3.00
      Then the call is refused with "budget_exhausted"
      And no provider was called

  Rule: A call that shows it is alive keeps its hold for five more minutes

    Scenario Outline: <seconds> seconds after a sign of life, the plan holds <held>
      Given 4 minutes pass
      And the running call shows that it is alive
      When <seconds> seconds pass
      Then the plan holds <held>

      Examples:
        | seconds | held  |
        | 299     | $8.00 |
        | 300     | $0.00 |

    Example: A call that has ended gets no new hold
      Given the running call ends at a cost of $0.40
      When the running call shows that it is alive
      Then the plan holds $0.00

    Example: A call that was charged for its silence gets no new hold
      Given 6 minutes pass
      And the plan has spent $8.00
      When the running call shows that it is alive
      Then the plan holds $0.00
      And the plan has spent $8.00

  Rule: A late report takes the place of the charge for silence

    Background:
      Given 5 minutes pass
      And the plan has spent $8.00

    Example: A silent call that turns out cheap gives the rest back
      When the running call ends at a cost of $0.40
      Then the plan has spent $0.40
      And the plan holds $0.00

    Example: A silent call that turns out to have failed costs nothing
      When the running call fails at no cost
      Then the plan has spent $0.00
      And the spend is:
        | plan | cost |
