@interface
Feature: A reply that waits for an operator
  Asking the model again would cost more, and might bring a different tool call from the one approved.
  So the reply is kept, and handed over when the same request comes back after the grant.

  Background:
    Given a gateway in front of scripted providers
    And the policy says:
      """
      models:
        atlas: { provider: main, price: { input: 10, output: 100 } }
        sonata: { provider: claude, price: { input: 10, output: 100 } }
      guardrails: { required_confirmations: [refund] }
      """
    And "main" will reply with "text: Marigold, tools: [{ name: refund, arguments: { amount: 40 } }]"
    And "claude" will reply with "text: Marigold, tools: [{ name: refund, arguments: { amount: 40 } }]"

  Rule: A tool call that needs confirmation is withheld

    Scenario Outline: In a <api> reply
      When the agent sends a <api> request to "<model>"
      Then the request is refused with 403 "confirmation_required"
      And the reply contains '"approval_id":"<approval>"'
      And the approvals are:
        | status  |
        | pending |
      And the plan has spent $0.02

      Examples:
        | api       | model  |
        | chat      | atlas  |
        | responses | atlas  |
        | messages  | sonata |

    Scenario Outline: In a <api> stream
      When the agent sends a streamed <api> request to "<model>"
      Then the stream ends in the error "confirmation_required", with no finish
      And the reply contains '"approval_id":"<approval>"'
      And the approvals are:
        | status  |
        | pending |
      And the reply does not contain '<mark>'
      And the plan has spent $0.02

      Examples:
        | api       | model  | mark          |
        | chat      | atlas  | "tool_calls"  |
        | responses | atlas  | function_call |
        | messages  | sonata | "tool_use"    |

    Example: Asking again too early costs nothing
      Given the agent sends a chat request to "atlas"
      And the request is refused with 403 "confirmation_required"
      When the agent sends the same request again
      Then the request is refused with 403 "confirmation_required"
      And the reply contains '"approval_id":"<approval>"'
      And the approvals are:
        | status  |
        | pending |
      And "main" got 1 request

  Rule: After the grant, the same request gets the withheld reply with no second charge

    Scenario Outline: A <request>
      Given a plan with these guardrails:
        | required_confirmations | refund |
        | max_steps              | 1      |
      And the agent sends a <request> to "<model>"
      And an operator grants the request
      When the agent sends the same request again
      Then the reply comes from "<model>"
      And the reply contains "<mark>"
      And "<provider>" got 1 request
      And the plan has spent $0.02

      Examples:
        | request                    | model  | provider | mark               |
        | chat request               | atlas  | main     | tool_calls         |
        | responses request          | atlas  | main     | function_call      |
        | messages request           | sonata | claude   | tool_use           |
        | streamed chat request      | atlas  | main     | [DONE]             |
        | streamed responses request | atlas  | main     | response.completed |
        | streamed messages request  | sonata | claude   | message_stop       |

    Example: A stream is given again from its start
      Given the agent sends a streamed chat request to "atlas"
      And an operator grants the request
      When the agent sends the same request again
      Then the stream's text is exactly:
        """
        Marigold
        """
      And the reply contains "refund"

    Example: The request names no plan
      Given requests have no header "x-holdpoint-plan"
      And the agent sends a chat request to "atlas"
      And the request is refused with 403 "confirmation_required"
      And an operator grants the request
      When the agent sends the same request again
      Then the reply contains "Marigold"
      And "main" got 1 request

  Rule: Only the same key, plan and body get it

    Background:
      Given the agent sends a chat request to "atlas"
      And the request is refused with 403 "confirmation_required"
      And an operator grants the request

    Example: Another body
      When the agent sends a chat request to "atlas" with "temperature: 0"
      Then the status is 200
      And the reply does not contain "Marigold"

    Example: Another plan
      Given the agent works on the plan "other"
      When the agent sends the same request again
      Then the status is 200
      And the reply does not contain "Marigold"

    Example: Another key
      Given the caller has a new operator key "olga"
      When the agent sends the same request again
      Then the status is 200
      And the reply does not contain "Marigold"

  Rule: It is kept only until it is delivered, denied or expired

    Background:
      Given the agent sends a chat request to "atlas"
      And the request is refused with 403 "confirmation_required"
      And the store contains "Marigold"

    Example: Delivered
      Given an operator grants the request
      And the agent has sent a chat request to "atlas"
      When the agent sends the same request again
      Then the reply does not contain "Marigold"
      And "main" got 2 requests
      And the store does not contain "Marigold"

    Example: Denied
      When an operator denies the request
      Then the store does not contain "Marigold"

    Example: Denied, and the model asks for the same again
      Given an operator denies the request
      And "main" will reply with "tools: [{ name: refund, arguments: { amount: 40 } }]"
      When the agent sends the same request again
      Then the request is refused with 403 "forbidden"

    Example: Nobody answered for a day
      Given 25 hours pass
      When the agent sends the same request again
      Then the status is 200
      And the reply does not contain "Marigold"
      And the plan has spent $0.04
      And the store does not contain "Marigold"

    Example: The grant was not used within its hour
      Given an operator grants the request
      And 61 minutes pass
      When the agent sends the same request again
      Then the reply does not contain "Marigold"

    Example: The plan was stopped in the meantime
      Given an operator grants the request
      And an operator stops the plan "first-plan"
      When the agent sends the same request again
      Then the request is refused with 403 "plan_stopped"
