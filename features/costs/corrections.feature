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
      Given an operator corrects the charge to $0.10 because "Invoice 42"
      When the agent makes a call that could cost $4.90
      Then the call is allowed

    Example: The books have the real figure, and no estimate
      When an operator corrects the charge to $0.10 because "Invoice 42"
      Then the plan has spent $0.10
      And the budget "team" has $9.90 left
      And the spend is:
        | cost  | estimated |
        | $0.10 | $0.00     |

    Example: The real figure may be higher
      When an operator corrects the charge to $4.50 because "Searches were billed too"
      Then the plan has spent $4.50

    Example: A mistyped correction is corrected again
      Given an operator corrects the charge to $10.00 because "Invoice 42"
      And the plan has spent $10.00
      When an operator corrects the charge to $0.10 because "A typo"
      Then the plan has spent $0.10

    Example: Yesterday's charge gives today's budget nothing
      Given 24 hours pass
      And the agent has spent $1.00
      When an operator corrects the charge to $0.00 because "It was never billed"
      Then the plan has spent $1.00
      And the budget "team" has $9.00 left

    Example: A replay counts the real figure
      Given an operator corrects the charge to $0.10 because "Invoice 42"
      And the agent has spent $4.90
      When the traffic is replayed
      Then 0 of 2 calls would change
      And the cost would go from $5.00 to $5.00
      And $0.00 of the new cost is an estimate

  Rule: A correction needs a reason, and is on record with the figure that it replaced

    Background:
      Given the running call ends without saying what it used

    Example: The audit trail has both figures
      When an operator corrects the charge to $0.10 because "Invoice 42"
      Then the latest audit entry records:
        | cost               | 0.10 |
        | previous.cost      | 4.00 |
        | previous.estimated | true |
      And the audit chain verifies

    Example: A blank reason is refused
      When an operator corrects the charge to $0.10 because " "
      Then the correction is refused with "invalid_request"
      And the plan has spent $4.00

  Rule: Only an estimate can be corrected, and the operator has the last word

    Example: A reported charge stands
      Given the running call ends at a cost of $0.40
      When an operator corrects the charge to $0.10 because "It seems high"
      Then the correction is refused with "conflict"
      And the plan has spent $0.40

    Example: A running call has no charge yet
      When an operator corrects the charge to $0.10 because "It seems high"
      Then the correction is refused with "conflict"
      And the plan holds $4.00

    Example: A late report changes nothing after a correction
      Given 6 minutes pass
      And the plan has spent $4.00
      And an operator corrects the charge to $0.10 because "Invoice 42"
      When the running call ends at a cost of $0.40
      Then the plan has spent $0.10

    Example: An estimate is not replaced by settling twice
      Given the running call ends without saying what it used
      When the running call ends at a cost of $0.40
      Then the plan has spent $4.00
      And the spend is:
        | cost  | estimated |
        | $4.00 | $4.00     |

    Example: A call that failed at no cost has no charge to correct
      Given the running call fails at no cost
      When an operator corrects the charge to $0.10 because "It was billed"
      Then the correction is refused with "not_found"
