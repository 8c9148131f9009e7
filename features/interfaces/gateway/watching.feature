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

  Rule: The audit trail has every call

    Example: The refusal is there too
      When the agent sends a chat request to "atlas"
      Then the plan's whole history reads "metadata_load, call, settlement, call, settlement, call"
      And the plan's whole history does not mention "Hello"
      And the audit chain verifies
