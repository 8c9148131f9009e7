@interface
Feature: Raising a limit and suspending a key in the console
  An operator lets a good run finish, or halts a bad agent, without a terminal.

  Background:
    Given a console with the operator "desk"
    And the browser signs in as "desk"

  Rule: One limit of one plan is changed, in the operator's name

    Background:
      Given the plan "ticket" paid $9.00 to "atlas"
      And the browser opens "/console/plan?id=ticket"

    Example: More money
      When the operator sets "max_cost" to " $12.50"
      Then the page says "limit $12.50" and then "by desk"

    Example: A limit of steps leaves the money as it was
      When the operator sets "max_steps" to "30"
      Then the page says "limit $10.00" and then "1 of 30 steps"

    Scenario Outline: "<value>" is no value for <limit>
      When the operator sets "<limit>" to "<value>"
      Then the console answers 400 with "<limit>"
      And the page says "limit $10.00"

      Examples:
        | limit     | value |
        | max_cost  | 12,50 |
        | max_steps |       |
        | max_steps | 1.5   |

  Rule: A key is suspended and resumed

    Background:
      Given the browser opens "/console/keys"
      And the operator presses "Suspend"
      And the caller goes back to the key "ann"

    Example: Its calls are refused
      When the agent sends a chat request to "atlas"
      Then the request is refused with 403 "forbidden"

    Example: The operator's own key is not offered, so nobody is locked out
      Then the page says "The key ann is suspended"
      And the page has no button "Suspend"

    Example: It works again
      Given the operator presses "Resume"
      When the agent sends a chat request to "atlas"
      Then the status is 200
