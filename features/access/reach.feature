@in-process
Feature: What an agent's key reaches
  Agents share one Holdpoint, and must not spend each other's money or see each other's work.
  A plan, a session or a task belongs to the agent that first used it.

  Background:
    Given these models:
      | model |
      | atlas |
    And these keys:
      | name   | role     | plan    |
      | first  | agent    |         |
      | second | agent    |         |
      | bound  | agent    | nightly |
      | desk   | operator |         |

  Rule: An agent reaches only what is its own, and an operator reaches everything

    Scenario Outline: After one agent was allowed to <deed>, another may not <use>
      Given the holder of "first" was allowed to <deed>
      And the holder of "first" was allowed to <use>
      When the holder of "second" tries to <use>
      Then the attempt is refused with "<code>"

      Examples:
        | deed                      | use                                  | code            |
        | work in the plan "monday" | work in the plan "monday"            | forbidden       |
        | work in the plan "monday" | stop the plan "monday"               | forbidden       |
        | work in the plan "monday" | open a session for the plan "monday" | forbidden       |
        | open a session            | look at the session                  | forbidden       |
        | queue the task "draft"    | cancel the task "draft"              | forbidden       |
        | queue the task "draft"    | queue the task "draft"               | invalid_request |

    Scenario Outline: What one agent opens when it is allowed to <deed> is closed to another
      Given the holder of "first" was allowed to <deed>
      When the holder of "second" tries to <use>
      Then the attempt is refused with "<code>"

      Examples:
        | deed                                        | use                                         | code            |
        | work in the plan "trip"                     | work in the plan "hotel", a child of "trip" | forbidden       |
        | work in the plan "monday"                   | queue the task "draft" in the plan "monday" | invalid_request |
        | queue the task "draft" in the plan "monday" | work in the plan "monday"                   | forbidden       |
        | open a session for the plan "monday"        | work in the plan "monday"                   | forbidden       |
        | queue the task "draft"                      | queue the task "review" after "draft"       | invalid_request |

    Example: Two agents may use the same idempotency key for different tasks
      Given the holder of "first" was allowed to queue "Write it." under the idempotency key "today"
      When the holder of "second" tries to queue "Read it." under the idempotency key "today"
      Then the attempt is allowed

    Example: An operator reaches an agent's task
      Given the holder of "first" was allowed to queue the task "draft"
      When the holder of "desk" tries to cancel the task "draft"
      Then the attempt is allowed

    Scenario Outline: An operator cannot <deed>, which does not exist
      When the holder of "desk" tries to <deed>
      Then the attempt is refused with "not_found"

      Examples:
        | deed                                 |
        | look at the plan "never"             |
        | stop the plan "never"                |
        | raise the limits of the plan "never" |
        | cancel the task "never"              |
        | send the message "never" again       |

  Rule: A key that is bound to a plan acts only there, and in the children that it opens

    Scenario Outline: An attempt by "<key>" to <deed> is <verdict>
      When the holder of "<key>" tries to <deed>
      Then the attempt is <verdict>

      Examples:
        | key   | deed                                          | verdict                  |
        | bound | work in the plan "nightly"                    | allowed                  |
        | bound | work in the plan "part", a child of "nightly" | allowed                  |
        | bound | work in the plan "monday"                     | refused with "forbidden" |
        | first | work in the plan "nightly"                    | refused with "forbidden" |
        | desk  | work in the plan "nightly"                    | allowed                  |

    Example: A bound key does not reach a child that an operator opened
      Given the holder of "desk" was allowed to work in the plan "part", a child of "nightly"
      When the holder of "bound" tries to look at the plan "part"
      Then the attempt is refused with "forbidden"

    Example: A bound key's task runs in its plan
      When the holder of "bound" tries to queue the task "draft"
      Then the tasks are:
        | id    | plan_id |
        | draft | nightly |

  Rule: The plan of a task or a recording cannot be claimed by an agent

    Scenario Outline: An attempt by "<key>" on the plan "<plan>" is <verdict>
      Given the holder of "first" was allowed to queue the task "draft"
      When the holder of "<key>" tries to work in the plan "<plan>"
      Then the attempt is <verdict>

      Examples:
        | key    | plan        | verdict                  |
        | first  | task:draft  | allowed                  |
        | second | task:draft  | refused with "forbidden" |
        | first  | task:later  | refused with "forbidden" |
        | first  | media:today | refused with "forbidden" |
        | desk   | media:today | allowed                  |

    Scenario Outline: An attempt by "<key>" to queue the task "<id>" is <verdict>
      When the holder of "<key>" tries to queue the task "<id>"
      Then the attempt is <verdict>

      Examples:
        | key   | id          | verdict                        |
        | first | media:today | refused with "invalid_request" |
        | desk  | media:today | allowed                        |

  Rule: An agent cannot take the plan that another key's run will need

    Scenario Outline: An attempt by "<key>" on the run "<plan>" is <verdict>
      When the holder of "<key>" tries to work in the plan "<plan>"
      Then the attempt is <verdict>

      Examples:
        | key    | plan           | verdict                  |
        | first  | run:first:r-1  | allowed                  |
        | second | run:first:r-1  | refused with "forbidden" |
        | second | run:nobody:r-1 | allowed                  |
        | desk   | run:first:r-1  | allowed                  |

    Scenario Outline: A key that the owner bound to the plan "<plan>" may work there
      Given the owner was allowed to create an "agent" key "guest" for the plan "<plan>"
      When the holder of "guest" tries to work in the plan "<plan>"
      Then the attempt is allowed

      Examples:
        | plan          |
        | run:first:r-1 |
        | task:later    |
