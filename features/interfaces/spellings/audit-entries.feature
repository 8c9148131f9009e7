Feature: How a loaded audit trail may be written
  Other programs write the entries that an operator loads, each in its own way.

  Rule: The usual spellings are understood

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

    Example: An audit trail that lists no entries is an empty one
      Given the agent works on the plan "monday"
      And the agent has made 1 call
      When the plan "monday" is loaded with:
        """
        audit_trail: {}
        """
      Then the audit trail of "monday" is empty

  Rule: What could be misread or lose digits is refused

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
