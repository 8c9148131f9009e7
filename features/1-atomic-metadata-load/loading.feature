@atomic-metadata-load
Feature: Atomic metadata load
  An operator can load a plan's guardrails, its audit trail and what it has used, to restore or move it.
  A plan with new guardrails and an old audit trail tells a story that never happened.
  So a load is checked whole and written whole, or it changes nothing, even if the store fails half way.

  Background:
    Given an empty policy
    And a plan "monday" with these guardrails:
      | max_steps | 10    |
      | max_cost  | $2.50 |
    And metadata with this audit trail:
      | timestamp            | event_type | result  | reason |
      | 2026-03-01T09:00:00Z | step       | allowed | first  |
    And the metadata was loaded into the plan "monday"

  Rule: A part that is given replaces the stored one whole, and a part that is not stays

    Example: Loading guardrails and an audit trail replaces both
      Given metadata with these guardrails:
        | max_tool_calls | 3 |
      And metadata with this audit trail:
        | timestamp            | event_type | result | reason |
        | 2026-03-02T09:00:00Z | step       | denied | second |
      When the metadata is loaded into the plan "monday"
      Then the plan "monday" has exactly these guardrails:
        | max_tool_calls | 3 |
      And the audit trail of "monday" reads:
        | reason | result |
        | second | denied |

    Example: Loading only guardrails keeps the audit trail
      Given metadata with these guardrails:
        | max_steps | 0 |
      When the metadata is loaded into the plan "monday"
      Then the plan "monday" has exactly these guardrails:
        | max_steps | 0 |
      And the audit trail of "monday" reads:
        | reason |
        | first  |

    Example: Loading an empty trail with blank guardrails empties the trail and keeps the guardrails
      Given metadata with an empty audit trail
      And the metadata leaves "guardrails" blank
      When the metadata is loaded into the plan "monday"
      Then the audit trail of "monday" is empty
      And the plan "monday" has exactly these guardrails:
        | max_steps | 10    |
        | max_cost  | $2.50 |

    Example: Loading only an audit trail keeps the guardrails
      Given metadata with this audit trail:
        | timestamp            | event_type | result  | reason |
        | 2026-03-02T09:00:00Z | step       | allowed | second |
      When the metadata is loaded into the plan "monday"
      Then the audit trail of "monday" reads:
        | reason |
        | second |
      And the plan "monday" has exactly these guardrails:
        | max_steps | 10    |
        | max_cost  | $2.50 |

  Rule: A load into a new plan opens it with the parts that are given, and no others

    Example: Loading only guardrails into a new plan leaves its audit trail empty
      Given metadata with these guardrails:
        | max_steps | 5 |
      When the metadata is loaded into the plan "tuesday"
      Then the plan "tuesday" has exactly these guardrails:
        | max_steps | 5 |
      And the audit trail of "tuesday" is empty

    Example: Loading only an audit trail into a new plan gives it no guardrails of its own
      Given metadata with this audit trail:
        | timestamp            | event_type | result  | reason |
        | 2026-03-02T09:00:00Z | step       | allowed | moved  |
      When the metadata is loaded into the plan "tuesday"
      Then the audit trail of "tuesday" reads:
        | reason |
        | moved  |
      And the plan "tuesday" has no guardrails of its own

    Example: Loading nothing into a new plan opens it with no guardrails of its own
      When the plan "tuesday" is loaded with:
        """
        {}
        """
      Then the load is accepted
      And the plan "tuesday" has no guardrails of its own

  Rule: A load with any fault changes nothing, and names every fault

    Example: Good guardrails are not loaded beside an audit entry with no real time
      Given metadata with these guardrails:
        | max_steps | 99 |
      And metadata with this audit trail:
        | timestamp | event_type | result  |
        | yesterday | step       | allowed |
      When the metadata is loaded into the plan "monday"
      Then the refusal mentions "audit_trail.entries[0].timestamp"
      And the plan "monday" has exactly these guardrails:
        | max_steps | 10    |
        | max_cost  | $2.50 |
      And the audit trail of "monday" reads:
        | reason |
        | first  |

    Example: A good audit trail is not loaded beside a limit below zero
      Given metadata with these guardrails:
        | max_steps | -1 |
      And metadata with an empty audit trail
      When the metadata is loaded into the plan "monday"
      Then the refusal mentions "guardrails.max_steps must be at least 0"
      And the plan "monday" has exactly these guardrails:
        | max_steps | 10    |
        | max_cost  | $2.50 |
      And the audit trail of "monday" reads:
        | reason |
        | first  |

    Example: A load with two bad parts names every fault, and opens no new plan
      Given metadata with these guardrails:
        | max_stpes | 5  |
        | max_cost  | -1 |
      And the metadata sets "audit_trail" to "everything"
      When the metadata is loaded into the plan "tuesday"
      Then the refusal mentions "Did you mean max_steps?"
      And the refusal mentions "guardrails.max_cost"
      And the refusal mentions "audit_trail must be a mapping"
      And there is no plan "tuesday"

    Example: A load with a misspelt part is refused
      Given the metadata sets "guardrail" to "strict"
      When the metadata is loaded into the plan "tuesday"
      Then the refusal mentions "Did you mean guardrails?"
      And there is no plan "tuesday"

  Rule: A load never wins back what a plan has used

    Background:
      Given the agent works on the plan "monday"
      And the agent has spent $0.25
      And the agent has spent $0.50

    Example: A load's lower count of steps is ignored, and its higher spending is believed
      Given metadata with these counters:
        | steps | 1     |
        | spent | $1.25 |
      When the metadata is loaded into the plan "monday"
      Then the plan "monday" has taken 2 steps
      And the plan "monday" has spent $1.25

    Example: A load that claims nothing was spent leaves the spending as it is
      Given metadata with these counters:
        | spent | $0.00 |
      When the metadata is loaded into the plan "monday"
      Then the plan "monday" has spent $0.75

    Scenario Outline: A load of <loaded> tool calls into a plan that has made 2 leaves it at <counted>
      Given the agent has used 2 different tools
      And metadata with these counters:
        | tool_calls | <loaded> |
      When the metadata is loaded into the plan "monday"
      Then the plan has used <counted> tool calls

      Examples:
        | loaded | counted |
        | 0      | 2       |
        | 3      | 3       |

    Scenario Outline: A load of <loaded> chat calls into a plan that has made 2 leaves no room under a cap of <cap>
      Given metadata with these guardrails:
        | call_caps.chat | <cap> |
      And metadata with these counters:
        | calls.chat | <loaded> |
      And the metadata was loaded into the plan "monday"
      When the agent makes a call
      Then the call is refused with "call_cap"

      Examples:
        | loaded | cap |
        | 0      | 2   |
        | 3      | 3   |

    Example: A load of guardrails alone keeps the count of each kind of call
      Given metadata with these guardrails:
        | call_caps.chat | 2 |
      And the metadata was loaded into the plan "monday"
      When the agent makes a call
      Then the call is refused with "call_cap"

  Rule: An export holds all that is needed to move a plan

    Background:
      Given the agent works on the plan "monday"
      And the agent has spent $0.0057
      And the agent has used the tool "search"

    Example: A plan's copy has its guardrails and its audit trail
      When the plan "monday" is exported, and loaded as "copy"
      Then the plan "copy" has exactly these guardrails:
        | max_steps | 10    |
        | max_cost  | $2.50 |
      And the audit trail of "copy" reads:
        | event_type |
        | step       |
        | call       |
        | settlement |
        | tool_call  |

    Example: A plan's copy has used what the plan has used
      When the plan "monday" is exported, and loaded as "copy"
      Then the plans are:
        | id     | steps | tool_calls | spent   |
        | copy   | 1     | 1          | $0.0057 |
        | monday | 1     | 1          | $0.0057 |
