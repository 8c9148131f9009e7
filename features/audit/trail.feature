Feature: The audit trail
  When an agent has done something surprising, its owners need to see what was decided and why.
  Each decision is written together with its effect, and nothing that was written is ever erased.

  Background:
    Given the policy says:
      """
      revision: autumn-prices
      models: { atlas: { price: { input: 3, output: 15 } }, sage: { trains_on_data: true } }
      routing: { default_model: atlas }
      """
    And a plan "ticket" with these guardrails:
      | max_cost               | $1.00 |
      | required_confirmations | pay   |
    And the agent works on the plan "ticket"

  Rule: Every decision is recorded, allowed or denied, with the rule behind it

    Example: Allowed and refused calls are recorded
      Given the agent has spent $0.80
      When the agent makes a call that could cost $0.30
      Then the audit trail of "ticket" reads:
        | event_type | result  | guard_name          |
        | call       | allowed |                     |
        | settlement | allowed |                     |
        | call       | denied  | guardrails.max_cost |
      And the latest audit entry records:
        | policy_revision    | autumn-prices    |
        | code               | budget_exhausted |
        | details.limit      | 1.00             |
        | details.spent      | 0.80             |
        | details.worst_case | 0.30             |

    Example: Tool calls and approvals are recorded
      Given the agent uses the tool "pay"
      And an operator grants the request
      When the agent uses the tool "pay"
      Then the audit trail of "ticket" reads:
        | event_type | result  | guard_name                        |
        | tool_call  | denied  | guardrails.required_confirmations |
        | approval   | allowed | guardrails.required_confirmations |
        | tool_call  | allowed | guardrails.required_confirmations |

    Example: Model switches in the plan's session are recorded
      Given a session on "atlas" for the plan "ticket"
      And the user picks "sage"
      When the user confirms
      Then the audit trail of "ticket" reads:
        | event_type   | result  | guard_name         |
        | model_switch | denied  | guards.data_policy |
        | model_switch | allowed | guards.data_policy |

  Rule: The trail holds the facts that decided a call, but not what was said

    Example: The trail records what a call needed
      When the agent starts a call to "atlas" with 1,000 tokens in and up to 200 out
      Then the latest audit entry records:
        | model                     | atlas |
        | request.input_tokens      | 1000  |
        | request.max_output_tokens | 200   |
        | held                      | 0.006 |

    Example: The trail records what a call used
      Given the agent starts a call to "atlas" with 1,000 tokens in and up to 200 out
      When the running call ends after 900 tokens in and 100 out
      Then the latest audit entry records:
        | usage.input_tokens  | 900    |
        | usage.output_tokens | 100    |
        | cost                | 0.0042 |

    Example: A tool's arguments stay out of the trail
      Given the agent uses the tool "pay" with "card: 4111-1111"
      When an operator denies the request
      Then the plan's whole history does not mention "4111-1111"

  Rule: A load replaces the visible trail, but erases no history

    Example: Loading an empty trail erases no history
      Given the agent has spent $0.80
      When the plan "ticket" is loaded with:
        """
        audit_trail: { entries: [] }
        """
      Then the audit trail of "ticket" is empty
      And the plan's whole history reads "metadata_load, call, settlement, metadata_load"
      And the audit chain verifies

    Example: A refused load leaves no mark
      When the plan "ticket" is loaded with:
        """
        guardrails: { max_cost: lots }
        """
      Then the plan's whole history reads "metadata_load"
