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

    Scenario Outline: An entry's time may be written <written>
      Given metadata with this audit trail:
        | timestamp | event_type | result  |
        | <written> | step       | allowed |
      When the metadata is loaded into the plan "tuesday"
      Then the audit trail of "tuesday" reads:
        | timestamp |
        | <stored>  |

      Examples:
        | written                  | stored                    |
        | 2026-03-01 09:00:00Z     | 2026-03-01T09:00:00Z      |
        | 2026-03-01T09:00:00+0000 | 2026-03-01T09:00:00+00:00 |
        | 2026-03-01 09:00 UTC     | 2026-03-01T09:00:00Z      |
        | 2026-03-01t09:00:00.125z | 2026-03-01T09:00:00.125Z  |
        | 2026-03-01 09:00:00-05   | 2026-03-01T09:00:00-05:00 |
        | 2026-03-01 09:00 +05:30  | 2026-03-01T09:00:00+05:30 |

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

    Example: An audit trail that lists no entries is an empty one
      When the plan "monday" is loaded with:
        """
        audit_trail: {}
        """
      Then the audit trail of "monday" is empty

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
      When the plan "tuesday" is loaded with nothing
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
      Then the refusal lists 3 faults
      And the refusal mentions "Did you mean max_steps?"
      And the refusal mentions "audit_trail must be a mapping"
      And there is no plan "tuesday"

    Example: A load with a misspelt part is refused
      Given the metadata sets "guardrail" to "strict"
      When the metadata is loaded into the plan "tuesday"
      Then the refusal mentions "Did you mean guardrails?"
      And there is no plan "tuesday"

    Scenario Outline: An audit entry with <entry> is refused
      When the plan "monday" is loaded with:
        """
        audit_trail: { entries: [{ event_type: step, result: allowed, <entry> }] }
        """
      Then the load is refused
      And the refusal mentions "<cause>"

      Examples:
        | entry                                           | cause     |
        | timestamp: '2026-03-01 09:00'                   | its zone  |
        | timestamp: 'on 2026-03-01 09:00Z'               | its zone  |
        | timestamp: '2026-03-01 09:00Z or so'            | its zone  |
        | timestamp: '2026-03-01T09:00:00Z', context: [1] | a mapping |

    Scenario Outline: An audit entry that holds the number <number> is <verdict>, since its digits must be kept
      When the plan "monday" is loaded with:
        """
        audit_trail:
          entries:
            - { timestamp: '2026-03-01T09:00:00Z', event_type: step, result: allowed, context: { ids: [1, null, <number>] } }
        """
      Then the load is <verdict>

      Examples:
        | number             | verdict  |
        | 9007199254740991   | accepted |
        | 9007199254740992   | refused  |
        | -9007199254740992  | refused  |
        | '9007199254740993' | accepted |
        | 1.0e+21            | accepted |

  Rule: A load that is interrupted changes nothing

    @in-process
    Scenario Outline: A load changes nothing when the store fails <moment> it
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

    Example: A load of 1,000 required confirmations is accepted
      When the plan "tuesday" is loaded with 1,000 required confirmations
      Then the load is accepted

    Example: A load of 1,001 required confirmations is refused
      When the plan "tuesday" is loaded with 1,001 required confirmations
      Then the load is refused with "too_large"
      And the refusal mentions "guardrails.required_confirmations has 1001 actions"
      And the refusal lists 1 fault
      And there is no plan "tuesday"

    @large
    Example: A load of 100,000 audit entries is accepted
      When the plan "tuesday" is loaded with 100,000 valid audit entries
      Then the plan "tuesday" shows 100,000 audit entries

    @large
    Example: A load of 100,001 audit entries is refused for the number alone, with no entry read
      When the plan "tuesday" is loaded with 100,001 malformed audit entries
      Then the refusal mentions "Audit trail exceeds"
      And the refusal lists 1 fault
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

  Rule: A plan moves between stores without loss

    Example: A plan that has made a call and used a tool exports the same from another store
      Given the agent works on the plan "monday"
      And the agent has spent $0.0057
      And the agent uses the tool "search"
      When the plan "monday" is exported and loaded into another store
      Then the other store exports the very same guardrails, counters and audit trail
