@interface
Feature: holdpoint charge
  With the provider's bill in hand, an operator finds the estimates and puts the real figures in.

  Background:
    Given a file "holdpoint.yaml" with:
      """
      guardrails: { max_cost: 5 }
      """
    And the policy in this folder is in force
    And $3.78 is held for a call that is still running
    And 2 hours pass
    And the plan has spent $3.78

  Rule: An estimate is listed until it is corrected

    Example: It is listed with its id
      When I run "holdpoint charge list"
      Then standard output contains "hold_"
      And standard output contains "$3.78"

    Example: It is corrected
      Given I have run "holdpoint charge correct <hold> --cost 0.10 --reason Invoice"
      When I run "holdpoint charge list"
      Then standard output contains "No charge is an estimate."

    Example: The amount has a sign
      When I run "holdpoint charge correct <hold> --cost -1 --reason Invoice"
      Then the exit status is 2
      And standard error contains "must be an amount of dollars that is not negative"
