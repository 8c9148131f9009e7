Feature: Correcting an estimated charge
  A call that never said what it used is charged an estimate, and the provider's bill comes later.
  An operator puts the real figure in its place, so that the money can be spent again.

  Background:
    Given the policy says:
      """
      budgets: { team: { max_cost: 10, per: day } }
      """
    And a plan that may spend $5.00
    And the agent's calls are charged to the budget "team"
    And $4.00 is held for a call that is still running

  Rule: The plan, the budget and the spend report all follow a correction

    Background:
      Given the running call ends without saying what it used

    Example: The money that was not used can be spent
      Given the operator has corrected the charge to $0.10
      When the agent makes a call that could cost $4.90
      Then the call is allowed

    Example: The spend report has the real figure, and no estimate
      When the operator corrects the charge to $0.10 because "Invoice 42"
      Then the plan has spent $0.10
      And the budget "team" has been charged $0.10
      And the charges add up to $0.10, of which $0.00 is estimated
      And the audit trail gives "Invoice 42" as the reason for changing $4.00 to $0.10
      And the audit chain verifies

    Example: The real figure may be higher
      When the operator corrects the charge to $4.50 because "Searches were billed too"
      Then the plan has spent $4.50

    Example: A mistyped correction is corrected again
      Given the operator has corrected the charge to $10.00
      When the operator corrects the charge to $0.10 because "A typo"
      Then the plan has spent $0.10

    Example: Yesterday's charge gives today's budget nothing
      Given 24 hours pass
      And the agent has spent $1.00
      When the operator corrects the charge of the first call to $0.00
      Then the budget "team" has been charged $1.00

    Example: A replay counts the real figure
      Given the operator has corrected the charge to $0.10
      And the agent has spent $4.90
      When the traffic is replayed
      Then 0 of 2 calls would change
      And the cost would go from $5.00 to $5.00
      And $0.00 of the new cost is an estimate

    Example: A correction needs a reason
      When the operator corrects the charge to $0.10 because " "
      Then the correction is refused with "invalid_request"
      And the plan has spent $4.00

    @in-process
    Example: A charge from a release that kept no holds is corrected too
      Given the charge's hold was not kept
      When the operator corrects the charge to $0.10 because "Invoice 42"
      Then the plan has spent $0.10
      And the budget "team" has been charged $0.10

  Rule: Only an estimate can be corrected, and the operator has the last word

    Example: A reported charge stands
      Given the running call ends at a cost of $0.40
      When the operator corrects the charge to $0.10 because "It seems high"
      Then the correction is refused with "conflict"
      And the plan has spent $0.40

    Example: A running call has no charge yet
      When the operator corrects the charge to $0.10 because "It seems high"
      Then the correction is refused with "conflict"
      And the plan holds $4.00

    Example: A late report changes nothing after a correction
      Given 6 minutes pass
      And the plan has spent $4.00
      And the operator has corrected the charge to $0.10
      When the running call ends at a cost of $0.40
      Then the plan has spent $0.10

    Example: An estimate is not replaced by settling twice
      Given the running call ends without saying what it used
      When the running call ends at a cost of $0.40
      Then the plan has spent $4.00
      And the charges add up to $4.00, of which $4.00 is estimated

    Example: A call that failed at no cost has no charge to correct
      Given the running call fails at no cost
      When the operator corrects the charge to $0.10 because "It was billed"
      Then the correction is refused with "not_found"
