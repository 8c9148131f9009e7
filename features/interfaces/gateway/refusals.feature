@interface
Feature: Refusals on the wire
  A client library turns a status and an error body into its own error type.
  So a refusal has the shape of the API that was called, with our code inside.

  Background:
    Given a gateway in front of scripted providers
    And the policy says:
      """
      models:
        atlas: { provider: main, price: { input: 0, output: 100 } }
        sonata: { provider: claude, price: { input: 0, output: 100 } }
        painter: { provider: main, price: { per_image: 0.04 } }
        mystery: { provider: main }
      """

  Rule: A refusal has the error shape of the API that was called

    Example: OpenAI's
      Given a plan that may take 0 steps
      When the agent sends a chat request to "atlas"
      Then the reply has:
        | type        | absent       |
        | error.code  | "step_limit" |
        | error.param | null         |

    Example: Anthropic's
      Given a plan that may take 0 steps
      When the agent sends a messages request to "sonata"
      Then the reply has:
        | type       | "error"            |
        | error.type | "permission_error" |
        | error.code | "step_limit"       |

    Example: A stream that is refused never begins
      Given a plan that may take 0 steps
      When the agent sends a streamed chat request to "atlas"
      Then the request is refused with 403 "step_limit"
      And the providers got 0 requests

  Rule: Each limit has its status, and no provider is called past it

    Scenario Outline: <guardrail> is <value>, for a <api> request to <model>
      Given a plan with these guardrails:
        | <guardrail> | <value> |
      When the agent sends a <api> request to "<model>"
      Then the request is refused with <status> "<code>"
      And the providers got 0 requests

      Examples:
        | guardrail               | value | api           | model   | status | code             |
        | max_cost                | $0.00 | chat          | atlas   | 402    | budget_exhausted |
        | max_cost                | $0.00 | messages      | sonata  | 402    | budget_exhausted |
        | max_cost                | $0.03 | image         | painter | 402    | budget_exhausted |
        | max_cost                | $9.00 | chat          | mystery | 402    | price_unknown    |
        | max_steps               | 0     | responses     | atlas   | 403    | step_limit       |
        | call_caps.chat          | 0     | messages      | sonata  | 403    | call_cap         |
        | call_caps.embedding     | 0     | embeddings    | mystery | 403    | call_cap         |
        | call_caps.image         | 0     | image         | painter | 403    | call_cap         |
        | call_caps.transcription | 0     | transcription | mystery | 403    | call_cap         |

    Example: Time is up
      Given a plan with these guardrails:
        | max_seconds | 60 |
      And the agent has sent a chat request to "atlas"
      And 2 minutes pass
      When the agent sends the same request again
      Then the request is refused with 403 "time_limit"
      And "main" got 1 request

    Example: The plan was stopped
      Given the agent has sent a chat request to "atlas"
      And an operator stops the plan "first-plan"
      When the agent sends the same request again
      Then the request is refused with 403 "plan_stopped"
      And "main" got 1 request

    Example: A hosted tool is no way round a cap on images
      Given a plan with these guardrails:
        | call_caps.image | 5 |
      When the agent sends a responses request to "atlas" with "tools: [{ type: image_generation }]"
      Then the request is refused with 403 "call_cap"
      And the providers got 0 requests

  Rule: A request that would fit but for running calls is told to come back

    Background:
      Given a plan that may spend $1.50
      And "main" will reply with "pause: start"
      And the agent starts a chat request to "atlas" with "max_tokens: 10000"

    Example: While $1.00 is held
      When the agent sends the same request again
      Then the request is refused with 429 "budget_held"
      And the reply's headers have:
        | retry-after | /^[1-9]\d*$/ |
      And "main" got 1 request

    Example: After the first call has turned out cheap
      Given the open request runs to its end
      When the agent sends the same request again
      Then the status is 200
