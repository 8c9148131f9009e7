@atomic-metadata-load
Feature: Atomic metadata load
  An operator can load a plan's guardrails, its audit trail and what it has used, to restore or move it.
  A plan with new guardrails and an old audit trail tells a story that never happened.
  So a load is checked whole and written whole, or it changes nothing.

  Background:
    Given a plan "monday" with these guardrails:
      | max_steps | 10    |
      | max_cost  | $2.50 |
    And the plan "monday" was loaded with an audit trail that says "first"

  Rule: A part that is given replaces the stored one whole, and a part that is not stays

    Example: Guardrails and an audit trail
      When the plan "monday" is loaded with:
        """
        guardrails:
          max_tool_calls: 3
        audit_trail:
          entries:
            - timestamp: 2026-03-02T09:00:00Z
              event_type: step
              result: denied
              reason: second
        """
      Then the plan "monday" has exactly these guardrails:
        | max_tool_calls | 3 |
      And the audit trail of "monday" reads:
        | reason | result |
        | second | denied |

    Example: Only guardrails
      When the plan "monday" is loaded with:
        """
        guardrails:
          max_steps: 0
        """
      Then the plan "monday" has exactly these guardrails:
        | max_steps | 0 |
      And the audit trail of "monday" reads:
        | reason |
        | first  |

    Example: An audit trail with no entries, and the guardrails left blank
      When the plan "monday" is loaded with:
        """
        guardrails:
        audit_trail:
          entries: []
        """
      Then the audit trail of "monday" is empty
      And the plan "monday" has exactly these guardrails:
        | max_steps | 10    |
        | max_cost  | $2.50 |

    Example: Nothing at all, for a plan that is new
      When the plan "tuesday" is loaded with nothing
      Then the load is accepted
      And the plan "tuesday" has no guardrails of its own

  Rule: A load with any fault changes nothing, and names every fault

    Example: Good guardrails come with an audit entry that has no real time
      When the plan "monday" is loaded with:
        """
        guardrails:
          max_steps: 99
        audit_trail:
          entries:
            - timestamp: yesterday
              event_type: step
              result: allowed
        """
      Then the refusal mentions "audit_trail.entries[0].timestamp"
      And the plan "monday" has exactly these guardrails:
        | max_steps | 10    |
        | max_cost  | $2.50 |
      And the audit trail of "monday" reads:
        | reason |
        | first  |

    Example: A good audit trail comes with a limit below zero
      When the plan "monday" is loaded with:
        """
        guardrails:
          max_steps: -1
        audit_trail:
          entries: []
        """
      Then the refusal mentions "guardrails.max_steps must be at least 0"
      And the plan "monday" has exactly these guardrails:
        | max_steps | 10    |
        | max_cost  | $2.50 |
      And the audit trail of "monday" reads:
        | reason |
        | first  |

    Example: Both parts are bad, and the plan is new
      When the plan "tuesday" is loaded with:
        """
        guardrails:
          max_stpes: 5
          max_cost: -1
        audit_trail:
          entries: everything
        """
      Then the refusal lists 3 faults
      And the refusal mentions "Did you mean max_steps?"
      And the refusal mentions "audit_trail.entries must be a list"
      And there is no plan "tuesday"

    Example: A part's name is misspelt
      When the plan "tuesday" is loaded with:
        """
        guardrail:
          max_steps: 5
        """
      Then the refusal mentions "Did you mean guardrails?"
      And there is no plan "tuesday"

  Rule: A load that is interrupted changes nothing

    @in-process
    Scenario Outline: The store fails <moment> the load
      When the store fails <moment> a load of new guardrails and a new audit trail into "monday"
      Then the plan "monday" has exactly these guardrails:
        | max_steps | 10    |
        | max_cost  | $2.50 |
      And the audit trail of "monday" reads:
        | reason |
        | first  |

      Examples:
        | moment             |
        | early in           |
        | at the very end of |

  Rule: A load holds at most 1,000 required confirmations and 100,000 audit entries

    Example: The most confirmations
      When the plan "tuesday" is loaded with 1,000 required confirmations
      Then the load is accepted

    Example: One confirmation more
      When the plan "tuesday" is loaded with 1,001 required confirmations
      Then the refusal mentions "required_confirmations"
      And there is no plan "tuesday"

    Example: The most entries
      When the plan "tuesday" is loaded with 100,000 valid audit entries
      Then the plan "tuesday" shows 100,000 audit entries

    Example: One entry more is refused for the number alone, with no entry read
      When the plan "tuesday" is loaded with 100,001 malformed audit entries
      Then the refusal mentions "Audit trail exceeds"
      And the refusal lists 1 fault
      And there is no plan "tuesday"

  Rule: A load never wins back what a plan has used

    Background:
      Given the agent works on the plan "monday"
      And the agent has spent $0.25
      And the agent has spent $0.50

    Example: It claims fewer steps, which is ignored, and more spending, which is believed
      When the plan "monday" is loaded with:
        """
        counters:
          steps: 1
          spent: 1.25
        """
      Then the plan "monday" has taken 2 steps
      And the plan "monday" has spent $1.25

    Example: It claims that nothing was spent
      When the plan "monday" is loaded with:
        """
        counters:
          spent: 0
        """
      Then the plan "monday" has spent $0.75

  Rule: A plan moves between stores without loss

    Example: It has made a call and used a tool
      Given the agent works on the plan "monday"
      And the agent has spent $0.0057
      And the agent uses the tool "search"
      When the plan "monday" is exported and loaded into another store
      Then the other store exports the very same guardrails, counters and audit trail
