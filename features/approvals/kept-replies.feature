@in-process
Feature: A reply that waits for approval is kept
  A model's reply is paid for before anyone sees which tools it asks for.
  While those wait for an operator the reply is kept, so that nobody pays for it twice.

  Background:
    Given these models:
      | model | input price | output price |
      | atlas | $10         | $100         |
    And a plan with these guardrails:
      | required_confirmations | pay, deploy |
      | max_tool_calls         | 2           |

  Rule: A reply is charged in any case, and kept only if it waits for an operator

    Scenario Outline: A reply that asks for "<tools>" is charged, and <kept> reply is kept
      When a reply of 1,000 tokens asks for the tools "<tools>"
      Then the tool call <verdict>
      And the plan has spent $0.10
      And <kept> reply is being kept

      Examples:
        | tools               | verdict            | kept |
        | search              | is allowed         | no   |
        | pay                 | waits for approval | one  |
        | search, read, write | is refused         | no   |

  Rule: A kept reply is handed over once, after all of its approvals are granted

    Example: A kept reply still waits before the grant
      Given a reply of 1,000 tokens asks for the tool "pay"
      When the agent asks for that reply again
      Then the tool call waits for approval
      And one reply is being kept

    Example: A kept reply is handed over after the grant, at no further cost
      Given a reply of 1,000 tokens asks for the tool "pay"
      And an operator grants the request
      When the agent asks for that reply again
      Then the agent gets the reply that was kept
      And the plan has spent $0.10
      And no reply is being kept

    Example: A kept reply still waits when one of its two approvals is granted
      Given a reply of 1,000 tokens asks for the tools "pay, deploy"
      And an operator grants the request
      When the agent asks for that reply again
      Then the tool call waits for approval

    Example: A denial throws the kept reply away
      Given a reply of 1,000 tokens asks for the tool "pay"
      When an operator denies the request
      Then no reply is being kept

  Rule: A reply is kept until the first of its approvals expires

    Scenario Outline: After <time> with no answer, <kept> reply is kept
      Given a reply of 1,000 tokens asks for the tool "pay"
      And <time> pass
      When what has expired is cleared away
      Then <kept> reply is being kept

      Examples:
        | time          | kept |
        | 1,439 minutes | one  |
        | 24 hours      | no   |

    Example: A kept reply is gone when one of its grants has expired
      Given a reply of 1,000 tokens asks for the tools "pay, deploy"
      And an operator grants the request
      And 60 minutes pass
      When the agent asks for that reply again
      Then the model would have to be asked again

    Example: A late grant keeps the reply for as long as the grant lasts
      Given a reply of 1,000 tokens asks for the tool "pay"
      And 1,439 minutes pass
      And an operator grants the request
      And 59 minutes pass
      When the agent asks for that reply again
      Then the agent gets the reply that was kept
