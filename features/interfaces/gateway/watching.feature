@interface
Feature: Watching the gateway
  Whoever runs it needs to see what it decides, what it spends and how long it takes.

  Background:
    Given a gateway in front of scripted providers
    And the policy says:
      """
      models:
        atlas: { provider: main, price: { input: 0, output: 100 } }
      """
    And a plan that may take 2 steps
    And the agent has sent a chat request to "atlas"
    And "main" will reply with "usage: null"
    And the agent has sent a streamed chat request to "atlas" with "max_tokens: 10000"

  Rule: Metrics cover decisions, spend and latency

    Example: After a priced call, an estimated one and a refusal
      Given the agent was refused a chat request to "atlas"
      And the caller has a new operator key "olga"
      When the caller gets "/metrics"
      Then the metric holdpoint_decisions_total adds up to 3 where 'chat'
      And the metric holdpoint_decisions_total adds up to 1 where 'code="step_limit"'
      And the metric holdpoint_spend_dollars_total adds up to 0.01 where 'model="atlas",estimated="false"'
      And the metric holdpoint_spend_dollars_total adds up to 1.00 where 'model="atlas",estimated="true"'
      And the metric holdpoint_request_seconds_count adds up to 3 where 'chat'

  Rule: Each request is a line of JSON in the log

    Example: It says who was served by which model, and who was refused and why
      When the agent sends a chat request to "atlas"
      Then the log is JSON lines, one of which has the values "ann, atlas, 200"
      And the log is JSON lines, one of which has the values "ann, step_limit, 403"

  Rule: A log line says what the call cost, and why it ended

    Background:
      Given requests have the header "x-holdpoint-plan" set to "café"

    Example: A stream's line has its cost
      When the agent sends a streamed chat request to "atlas"
      Then the log is JSON lines, one of which has the values "café, atlas, allowed, 0.01"

    Example: A refusal's line has its plan
      Given the policy says:
        """
        guardrails: { max_steps: 0 }
        """
      When the agent sends a chat request to "atlas"
      Then the log is JSON lines, one of which has the values "café, step_limit, 403"

    Scenario Outline: The line of a withheld <request> has its cost and its approval
      Given the policy says:
        """
        guardrails: { required_confirmations: [refund] }
        """
      And "main" will call the tool "refund" with "amount: 40"
      When the agent sends a <request> to "atlas"
      Then the log is JSON lines, one of which has the values "café, confirmation_required, 0.01"
      And the log's last line names the approval that is pending

      Examples:
        | request               |
        | chat request          |
        | streamed chat request |

    Scenario Outline: A caller who leaves a <request> is not logged as a provider's failure
      Given "main" will reply with "pause: middle"
      And the agent starts a <request> to "atlas" with "max_tokens: 20000"
      When the agent hangs up
      Then the log is JSON lines, one of which has the values "café, hung_up, <cost>"

      Examples:
        | request               | cost   |
        | chat request          | 2.00   |
        | streamed chat request | 0.0021 |

    Example: A provider that breaks off is logged as unavailable
      Given "main" will reply with "cut: middle"
      When the agent sends a streamed chat request to "atlas" with "max_tokens: 20000"
      Then the log is JSON lines, one of which has the values "café, provider_unavailable, 0.0021"

  Rule: The audit trail has every call

    Example: The refusal is there too
      When the agent sends a chat request to "atlas"
      Then the plan's whole history reads "metadata_load, call, settlement, call, settlement, call"
      And the plan's whole history does not mention "Hello"
      And the audit chain verifies
