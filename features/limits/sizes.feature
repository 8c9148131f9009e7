@in-process
Feature: Size limits
  One request must not be able to stall everyone else's. An operator can set each limit.

  Rule: A plan has no more ancestors than the limit

    Background:
      Given the size limits are set to "plan_depth=1, tasks_per_add = 2"
      And the agent works on the plan "hotel", a child of "trip"
      And the agent has made 1 call

    Scenario Outline: With one ancestor at most, a call by a child of "<parent>" is <verdict>
      Given the agent works on the plan "room", a child of "<parent>"
      When the agent makes a call
      Then the call is <verdict>

      Examples:
        | parent | verdict                  |
        | trip   | allowed                  |
        | hotel  | refused with "too_large" |

  Rule: A batch has no more tasks than the limit

    Background:
      Given the size limits are set to "tasks_per_add=2"

    Example: A batch of as many tasks as the limit is queued
      When these tasks are added:
        | id |
        | a  |
        | b  |
      Then the queue answers with "a, b"

    Example: A batch of one task more than the limit is refused
      When these tasks are added:
        | id |
        | a  |
        | b  |
        | c  |
      Then the queue refuses with "too_large"

  Rule: Arguments are kept for an operator only up to a size

    Scenario Outline: With 100 bytes allowed, a text of <letters> letters for "<tool>" <outcome>
      Given the size limits are set to "arguments_bytes=100"
      And every plan has these guardrails:
        | required_confirmations | pay |
      When the agent hands a text of <letters> letters to the tool "<tool>"
      Then the tool call <outcome>

      Examples:
        | tool   | letters | outcome                     |
        | pay    | 88      | waits for approval          |
        | pay    | 89      | is refused with "too_large" |
        | search | 89      | is allowed                  |

  Rule: A load has no more audit entries than the limit

    Background:
      Given the size limits are set to "audit_entries=2"

    Example: A load of as many entries as the limit is accepted
      When the plan "monday" is loaded with 2 valid audit entries
      Then the load is accepted

    Example: A load of one entry more is refused for its size
      When the plan "monday" is loaded with 3 valid audit entries
      Then the load is refused
      And the refusal mentions "raise audit_entries"

  Rule: A plan's id is text that every store and terminal keeps whole

    Scenario Outline: A call for the plan <id> is <verdict>
      When a program asks for the call { plan: <id>, model: atlas, worst_case: 1 }
      Then the call is <verdict>

      Examples:
        | id        | verdict                        |
        | "a b"     | allowed                        |
        | ""        | refused with "invalid_request" |
        | " a"      | refused with "invalid_request" |
        | "a\tb"    | refused with "invalid_request" |
        | "a\ud800" | refused with "invalid_request" |
