Feature: An agent that never finishes is stopped
  A search with no answer can go on all night, and each step costs more than the one before.
  Whichever way the agent goes round in circles, one of these limits ends it.

  Rule: A job costs at most $0.25

    Example: The last five cents
      Given the agent has spent $0.20
      When the agent makes a call that could cost $0.05
      Then the call is allowed

    Example: A call that might go over is never made
      Given the agent has spent $0.20
      When the agent makes a call that could cost $0.06
      Then the call is refused with "budget_exhausted"
      And no provider was called

  Rule: A job takes at most 20 steps, however cheap they are

    Example: The twentieth step
      Given the agent has made 19 calls
      When the agent makes a call
      Then the call is allowed

    Example: One step more
      Given the agent has made 20 calls
      When the agent makes a call
      Then the call is refused with "step_limit"

  Rule: The same search runs at most 3 times in a row

    Example: A fourth time
      Given the agent has used the tool "search" with "page: 1" 3 times
      When the agent uses the tool "search" with "page: 1"
      Then the call is refused with "repeat_limit"

    Example: The next page is a new search
      Given the agent has used the tool "search" with "page: 1" 3 times
      When the agent uses the tool "search" with "page: 2"
      Then the call is allowed

  Rule: The agent need not name a model

    Example: It asks for "auto"
      When a task with no tier is routed
      Then it goes to "atlas"
      And the tier's choice is applied

  Rule: A history that outgrows the model ends the job

    Example: A history one token too long is blocked
      Given the task is 128,001 tokens long
      When a task with no tier is routed
      Then it is blocked

  Rule: Each call is counted at the true price

    Scenario Outline: A thousand tokens in and out of "<model>" cost <cost>
      When "<model>" reports this usage:
        | input_tokens  | 1000 |
        | output_tokens | 1000 |
      Then it costs <cost>

      Examples:
        | model | cost   |
        | atlas | $0.018 |

    Example: A call with no output limit holds the price of the longest reply
      When the agent starts a call to "atlas" with 0 tokens in and no output limit
      Then the plan holds $0.24
