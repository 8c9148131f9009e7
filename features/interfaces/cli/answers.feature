@interface
Feature: holdpoint approval grant, when the grant would mislead
  The terminal follows the same rules as the console.

  Background:
    Given a file "holdpoint.yaml" with "guardrails: { required_confirmations: [pay] }"
    And an agent has asked to "pay" with the note "ten euros"

  Rule: --if-status pending never overturns a denial

    Example: Another operator was first
      Given I answer that request with "holdpoint approval deny ID --operator omar"
      When I answer that request with "holdpoint approval grant ID --if-status pending --json"
      Then the exit status is 1
      And the JSON error is "conflict", mentioning "omar denied"

  Rule: The policy's time limit counts

    Example: The plan is out of time
      Given a file "holdpoint.yaml" with "guardrails: { max_seconds: 0 }"
      When I answer that request with "holdpoint approval grant ID --json"
      Then the exit status is 1
      And the JSON error is "time_limit", mentioning "max_seconds"
