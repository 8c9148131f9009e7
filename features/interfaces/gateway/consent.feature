@interface
Feature: Guarded models at the gateway
  Naming a model outright skips the capability check, but no guard.

  Background:
    Given a gateway in front of scripted providers
    And the policy says:
      """
      models:
        sage: { provider: main, price: { input: 30, output: 150 } }
      routing: { tiers: { plan: sage } }
      guards: { cost: { input_above: 20 } }
      """

  Rule: A request for a guarded model gets a 403 that names its approval, until that is granted

    Example: There is none
      When the agent sends a chat request to "sage"
      Then the request is refused with 403 "consent_required"
      And the reply contains '"approval_id":"<approval>"'
      And the approvals are:
        | status  |
        | pending |
      And the providers got 0 requests

    Example: It lasts for the plan
      Given the agent sends a chat request to "sage"
      And the request is refused with 403 "consent_required"
      And an operator grants the request
      And the agent has sent a chat request to "sage"
      When the agent sends a responses request to "sage"
      Then the reply comes from "sage"

    Example: It is no good for another plan
      Given the agent sends a chat request to "sage"
      And the request is refused with 403 "consent_required"
      And an operator grants the request
      And the agent works on the plan "other"
      When the agent sends the same request again
      Then the request is refused with 403 "consent_required"
      And the providers got 0 requests

    Example: A tier's own model needs none
      When the agent sends a chat request to "tier:plan"
      Then the reply comes from "sage"

  Rule: With no plan named, an approval is good for one call by that key

    Background:
      Given requests have no header "x-holdpoint-plan"
      And the agent sends a chat request to "sage"
      And the request is refused with 403 "consent_required"
      And an operator grants the request

    Example: The first call
      When the agent sends the same request again
      Then the reply comes from "sage"

    Example: The second call
      Given the agent has sent a chat request to "sage"
      When the agent sends the same request again
      Then the request is refused with 403 "consent_required"
      And "main" got 1 request

    Example: Another key's call
      Given the caller has a new agent key "bob"
      When the agent sends the same request again
      Then the request is refused with 403 "consent_required"
      And the providers got 0 requests
