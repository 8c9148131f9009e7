Feature: What a claim may cost
  Settling a claim must stay cheaper than the claim.

  Rule: One claim takes at most $1.50 and 30 minutes, and makes no images

    Scenario Outline: After $1.00, a call that could cost <cost> <outcome>
      Given the agent has spent $1.00
      When the agent makes a call that could cost <cost>
      Then the call <outcome>

      Examples:
        | cost  | outcome                            |
        | $0.50 | is allowed                         |
        | $0.51 | is refused with "budget_exhausted" |

    Example: A call after 31 minutes is refused
      Given the agent has made 1 call
      And 31 minutes pass
      When the agent makes a call
      Then the call is refused with "time_limit"

    Example: The first image is refused
      When the agent makes an "image" call
      Then the call is refused with "call_cap"

  Rule: A customer gets $2 a day, over all of their claims

    Background:
      Given the label "customer" is "anna"
      And the agent has spent $1.50
      And the agent works on the plan "second-claim"

    Example: A call that could pass $2 is refused
      When the agent makes a call that could cost $0.51
      Then the call is refused by the budget "customer"
      And the budget "customer" has $0.50 left for "anna"
      And no provider was called

    Example: Another customer has $2 of their own
      Given the label "customer" is "ben"
      When the agent makes a call that could cost $1.50
      Then the call is allowed

    Example: The next day there is money again
      Given 1 day passes
      When the agent makes a call that could cost $1.00
      Then the call is allowed

  Rule: All claims together get $200 a month

    Example: A call that could pass $200 is refused
      Given a plan that may spend $500.00
      And the agent has spent $199.50
      When the agent makes a call that could cost $1.00
      Then the call is refused with "budget_exhausted"
      And the refusal mentions "only $0.50 left"
