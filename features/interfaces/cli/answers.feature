@interface
Feature: holdpoint approval grant, when the grant would mislead
  The terminal follows the same rules as the console.

  Background:
    Given a file "holdpoint.yaml" with "guardrails: { required_confirmations: [pay] }"
    And the policy in this folder is in force
    And the agent uses the tool "pay" with "note: ten euros"

  Rule: --if-status pending never overturns a denial

    Example: Another operator was first
      Given I have run "holdpoint approval deny <approval> --operator omar"
      When I run "holdpoint approval grant <approval> --if-status pending --json"
      Then the exit status is 1
      And the JSON error is "conflict", mentioning "omar denied"

  Rule: The policy's time limit counts

    Example: The plan is out of time
      Given a file "holdpoint.yaml" with "guardrails: { max_seconds: 0 }"
      When I run "holdpoint approval grant <approval> --json"
      Then the exit status is 1
      And the JSON error is "time_limit", mentioning "max_seconds"
