@in-process
Feature: Size limits
  One request must not be able to stall everyone else's. An operator can set each limit.

  Background:
    Given the size limits are set to "plan_depth=1, tasks_per_add = 2"

  Rule: A plan has no more ancestors than the limit

    Background:
      Given the agent works on the plan "hotel", a child of "trip"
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
