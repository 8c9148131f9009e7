Feature: Loading a plan's metadata
  A plan with new guardrails and an old audit trail tells a story that never happened.
  A load is checked whole and written whole, or it changes nothing.

  Background:
    Given the plan "old" was loaded with:
      """
      guardrails: { max_steps: 10, max_cost: "2.50" }
      counters: { steps: 4, tool_calls: 2, calls: { chat: 4 }, spent: "0.0057" }
      audit_trail:
        entries:
          - timestamp: "2026-03-01T09:00:00Z"
            event_type: step
            guard_name: max_steps
            result: allowed
            reason: first
            context: { note: "déjà vu" }
      """

  Rule: A part that is given replaces the stored one whole, and a part that is not stays

    Example: Both parts
      When the plan "old" is loaded with:
        """
        guardrails: { max_tool_calls: 3 }
        audit_trail:
          entries: [{ timestamp: "2026-03-02T09:00:00Z", event_type: step, result: denied, reason: second }]
        """
      Then the plan "old" has exactly these guardrails:
        | max_tool_calls | 3 |
      And the audit trail of "old" reads:
        | reason | result |
        | second | denied |

    Example: Only guardrails
      When the plan "old" is loaded with:
        """
        guardrails: { max_steps: 0 }
        """
      Then the plan "old" has exactly these guardrails:
        | max_steps | 0 |
      And the audit trail of "old" reads:
        | reason |
        | first  |

    Example: Only an audit trail, with the guardrails left empty
      When the plan "old" is loaded with:
        """
        guardrails: null
        audit_trail: { entries: [] }
        """
      Then the audit trail of "old" is empty
      And the plan "old" has exactly these guardrails:
        | max_steps | 10    |
        | max_cost  | $2.50 |

    Example: Neither part, on a new plan
      When the plan "new" is loaded with:
        """
        {}
        """
      Then the load is accepted
      And the plan "new" has no guardrails of its own

  Rule: On any fault nothing changes

    Example: Good guardrails come with a bad audit trail
      When the plan "old" is loaded with:
        """
        guardrails: { max_steps: 99 }
        audit_trail: { entries: [{ timestamp: yesterday, event_type: step, result: allowed }] }
        """
      Then the refusal mentions "audit_trail.entries[0].timestamp"
      And the plan "old" has exactly these guardrails:
        | max_steps | 10    |
        | max_cost  | $2.50 |

    Example: A good audit trail comes with bad guardrails
      When the plan "old" is loaded with:
        """
        guardrails: { max_steps: -1 }
        audit_trail: { entries: [] }
        """
      Then the refusal mentions "guardrails.max_steps must be at least 0"
      And the audit trail of "old" reads:
        | reason |
        | first  |

    Example: Both parts are bad, and the plan is new
      When the plan "new" is loaded with:
        """
        guardrails: { max_stpes: 5, max_cost: -1 }
        audit_trail: { entries: everything }
        """
      Then the refusal lists 3 faults
      And the refusal mentions "Did you mean max_steps?"
      And the refusal mentions "audit_trail.entries must be a list"
      And there is no plan "new"

    Example: A part's name is misspelt
      When the plan "new" is loaded with:
        """
        guardrail: { max_steps: 5 }
        """
      Then the refusal mentions "Did you mean guardrails?"

    @in-process
    Scenario Outline: The store fails <moment>, and both old parts stay
      When the store fails at write <write> of a load of both parts into "old"
      Then the plan "old" has exactly these guardrails:
        | max_steps | 10    |
        | max_cost  | $2.50 |
      And the audit trail of "old" reads:
        | reason |
        | first  |

      Examples:
        | moment                 | write |
        | early in the load      | 2     |
        | at the load's very end | 4     |

  Rule: An oversized list is refused before its items are read

    Example: The most confirmations that a plan may have
      When the plan "new" is loaded with 1,000 required confirmations
      Then the load is accepted

    Example: One more
      When the plan "new" is loaded with 1,001 required confirmations
      Then the refusal mentions "required_confirmations"
      And there is no plan "new"

    Example: The longest audit trail that one load may have
      When the plan "new" is loaded with 100,000 valid audit entries
      Then the plan "new" shows 100,000 audit entries

    Example: One entry more
      When the plan "new" is loaded with 100,001 malformed audit entries
      Then the refusal mentions "Audit trail exceeds"
      And the refusal lists 1 fault

  Rule: A plan moves between stores without loss, but a load never wins back what was used

    Example: Export, then load elsewhere
      When the plan "old" is exported and loaded into another store
      Then the other store exports the very same guardrails, counters and audit trail

    Example: A lower counter is ignored and a higher one is taken
      When the plan "old" is loaded with:
        """
        counters: { steps: 1, spent: "1.25" }
        """
      Then the plan "old" has taken 4 steps
      And the plan "old" has spent $1.25

    Example: Spending cannot be wound back
      When the plan "old" is loaded with:
        """
        counters: { spent: 0 }
        """
      Then the plan "old" has spent $0.0057
