@preflight-gates
Feature: Starting a plan through a gate
  What was approved at the start should bind the run to its end.
  A gate that passes opens a plan whose guardrails carry that approval.

  Background:
    Given the policy says:
      """
      guardrails:
        max_steps: 50
        max_cost: 5
        call_caps: { image: 0, chat: 40 }
      gates:
        nightly:
          request: { images: int }
          rules:
            - { code: too_many_images, require: request.images <= 10 }
          grants:
            max_steps: request.images * 2
            call_caps: { image: request.images }
      """

  Rule: A gate's grants replace the policy's guardrails one by one

    Example: Three images are granted, and the other limits stay
      Given the request sets "images" to 3
      When the "nightly" preflight runs to start the plan "monday"
      Then the plan "monday" has exactly these guardrails:
        | max_steps       | 6     |
        | max_cost        | $5.00 |
        | call_caps.image | 3     |
        | call_caps.chat  | 40    |

    Example: Three images at ten cents each, and a fixed list of confirmations
      Given the policy says:
        """
        gates:
          nightly:
            grants:
              max_cost: double(request.images) * 0.10
              required_confirmations: [publish]
        """
      And the request sets "images" to 3
      When the "nightly" preflight runs to start the plan "monday"
      Then the plan "monday" has exactly these guardrails:
        | max_cost               | $0.30   |
        | required_confirmations | publish |
        | max_steps              | 6       |
        | call_caps.image        | 3       |
        | call_caps.chat         | 40      |

  Rule: Only a gate that passes opens a plan

    Example: A rule fails
      Given the request sets "images" to 11
      When the "nightly" preflight runs to start the plan "monday"
      Then the run is refused with "too_many_images"
      And there is no plan "monday"

    Example: A grant works out below zero
      Given the request sets "images" to -1
      When the "nightly" preflight runs to start the plan "monday"
      Then the run is refused with "rule_error"
      And there is no plan "monday"

  Rule: A plan that exists is never reset

    Example: The same plan is started again
      Given the plan "monday" was loaded with:
        """
        guardrails: { max_steps: 4 }
        counters: { steps: 4 }
        """
      And the request sets "images" to 3
      When the "nightly" preflight runs to start the plan "monday"
      Then the run is refused with "conflict"
      And the plan "monday" has taken 4 steps
      And the plan "monday" has exactly these guardrails:
        | max_steps | 4 |
