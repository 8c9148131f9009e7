@interface
Feature: Whose plan a request is in
  A header names the plan, and the agent writes the header.
  So changing it, or leaving it out, must not be a way out of any limit.

  Background:
    Given a gateway in front of scripted providers
    And the policy says:
      """
      models:
        atlas: { provider: main, price: { input: 0, output: 100 } }
      guardrails: { max_steps: 2 }
      budgets:
        support: { max_cost: 0.02, per: total }
      """

  Rule: A plan that is new gets the policy's guardrails

    Example: Its id is seen for the first time
      Given the agent works on the plan "monday"
      When the agent sends a chat request to "atlas"
      Then the plan "monday" has exactly these guardrails:
        | max_steps | 2 |

    Example: A call that names no plan and carries on no reply starts a plan
      Given requests have no header "x-holdpoint-plan"
      And the agent has sent a chat request to "atlas"
      And the agent has sent a chat request to "atlas"
      When the agent sends a chat request to "atlas"
      Then the status is 200

    Example: Such a call is limited too
      Given the policy says:
        """
        guardrails: { max_cost: 0.50 }
        """
      And requests have no header "x-holdpoint-plan"
      When the agent sends a chat request to "atlas" with "max_tokens: 10000"
      Then the request is refused with 402 "budget_exhausted"
      And the providers got 0 requests

    Example: A child's calls count for its parent
      Given the agent works on the plan "trip"
      And the agent has sent a chat request to "atlas"
      And the agent works on the plan "hotel", a child of "trip"
      When the agent sends a chat request to "atlas"
      Then the plan "trip" has taken 2 steps

    Example: A plan cannot change its parent
      Given the agent works on the plan "trip"
      And the agent has sent a chat request to "atlas"
      And the agent works on the plan "hotel"
      And the agent has sent a chat request to "atlas"
      And the agent works on the plan "hotel", a child of "trip"
      When the agent sends a chat request to "atlas"
      Then the request is refused with 409 "conflict"
      And "main" got 2 requests

  Rule: An agent key reaches only the plans that it was first to use

    Background:
      Given the agent works on the plan "monday"
      And the agent has sent a chat request to "atlas"

    Example: Another agent names it
      Given the caller has a new agent key "bob"
      When the agent sends the same request again
      Then the request is refused with 403 "forbidden"
      And the plan "monday" has taken 1 step

    Example: Another agent names it as a parent
      Given the caller has a new agent key "bob"
      And the agent works on the plan "hotel", a child of "monday"
      When the agent sends the same request again
      Then the request is refused with 403 "forbidden"
      And there is no plan "hotel"

    Example: An operator names it
      Given the caller has a new operator key "olga"
      When the agent sends the same request again
      Then the plan "monday" has taken 2 steps

    Example: The library was first to use a plan
      Given the agent works on the plan "tuesday"
      And the agent calls the model "atlas"
      When the agent sends the same request again
      Then the request is refused with 403 "forbidden"

    Example: The key is replaced under the same name
      Given an operator has called key.revoke with "name: ann"
      And the caller has a new agent key "ann"
      When the agent sends the same request again
      Then the plan "monday" has taken 2 steps

    Example: A plan that an operator loaded is free for the first agent
      Given the plan "tuesday" was loaded with:
        """
        guardrails: { max_steps: 9 }
        """
      And the agent works on the plan "tuesday"
      When the agent sends the same request again
      Then the plan "tuesday" has taken 1 step

  Rule: A key's budget covers all of its calls

    Background:
      Given the caller has a new agent key "bob" with "budget: support"
      And the agent has sent a chat request to "atlas" with "max_tokens: 100"

    Example: The last cent is spent in another plan
      Given the agent works on the plan "fresh"
      When the agent sends the same request again
      Then the status is 200

    Scenario Outline: Two cents more, when <evasion>
      Given <evasion>
      When the agent sends a chat request to "atlas" with "max_tokens: 200"
      Then the request is refused with 402 "budget_exhausted"
      And "main" got 1 request

      Examples:
        | evasion                                    |
        | the agent works on the plan "fresh"        |
        | requests have no header "x-holdpoint-plan" |

  Rule: A key made for a plan acts only in that plan and the children that it opens

    Background:
      Given the caller has a new agent key "bob" with "plan: trip"

    Example: It names no plan
      Given requests have no header "x-holdpoint-plan"
      When the agent sends a chat request to "atlas"
      Then the plan "trip" has taken 1 step

    Example: It opens a child, and later names the child alone
      Given the agent works on the plan "hotel", a child of "trip"
      And the agent has sent a chat request to "atlas"
      And the agent works on the plan "hotel"
      When the agent sends the same request again
      Then the plan "trip" has taken 2 steps

    Scenario Outline: It names <other>
      Given the agent works on the plan <other>
      When the agent sends a chat request to "atlas"
      Then the request is refused with 403 "forbidden"
      And there is no plan "fresh"
      And the providers got 0 requests

      Examples:
        | other                           |
        | "fresh"                         |
        | "fresh", a child of "elsewhere" |

    Example: Another agent gets there first
      Given requests have the header "authorization" set to "Bearer <ann>"
      And the agent works on the plan "trip"
      When the agent sends a chat request to "atlas"
      Then the request is refused with 403 "forbidden"
      And the providers got 0 requests
