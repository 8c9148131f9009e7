@in-process
Feature: Keys and roles
  An agent that could raise its own limits or approve its own actions would have none.
  Each key has a role, and the owner can stop a key at once.

  Background:
    Given these models:
      | model |
      | atlas |
    And every plan has these guardrails:
      | required_confirmations | pay |
    And these keys:
      | name     | role     |
      | helper   | agent    |
      | desk     | operator |
      | recorder | observer |

  Rule: Only an operator manages keys, limits and approvals, and an observer does no work

    Scenario Outline: The key "<key>" may not <deed>
      Given the holder of "helper" was allowed to work in the plan "monday"
      And the holder of "helper" tries to ask to pay in the plan "monday"
      When the holder of "<key>" tries to <deed>
      Then the attempt is refused with "forbidden"

      Examples:
        | key      | deed                                      |
        | helper   | create an "operator" key "mine"           |
        | helper   | revoke the key "desk"                     |
        | helper   | suspend the key "desk"                    |
        | helper   | load the plan "monday"                    |
        | helper   | raise the limits of the plan "monday"     |
        | helper   | report a call's cost in the plan "monday" |
        | helper   | grant the request                         |
        | helper   | deny the request                          |
        | recorder | look at the plan "monday"                 |
        | recorder | queue the task "draft"                    |
        | recorder | open a session                            |
        | recorder | work in the plan "tuesday"                |

    Scenario Outline: An operator may <deed>
      Given the holder of "helper" tries to ask to pay in the plan "monday"
      When the holder of "desk" tries to <deed>
      Then the attempt is allowed

      Examples:
        | deed                                      |
        | create an "agent" key "other"             |
        | load the plan "monday"                    |
        | raise the limits of the plan "monday"     |
        | report a call's cost in the plan "monday" |
        | grant the request                         |
        | deny the request                          |
        | stop the plan "monday"                    |

  Rule: A key needs a free name, and terms that the policy knows

    Scenario Outline: The owner cannot <deed>
      When the owner tries to <deed>
      Then the attempt is refused with "<code>"

      Examples:
        | deed                                                              | code            |
        | create an "agent" key "helper"                                    | conflict        |
        | create an "operator" key "other" for the plan "monday"            | invalid_request |
        | create an "agent" key "other" on the budget "unknown"             | invalid_request |
        | create an "agent" key "other" with the label "unknown" set to "x" | invalid_request |
        | revoke the key "unknown"                                          | not_found       |
        | suspend the key "unknown"                                         | not_found       |

    Example: The name of a revoked key is free again
      Given the owner was allowed to revoke the key "helper"
      And the owner was allowed to create an "agent" key "helper"
      When the holder of "helper" tries to work in the plan "monday"
      Then the attempt is allowed

  Rule: A revocation is final, and a suspension lasts until the key is resumed

    Scenario Outline: A key is refused once the owner has chosen to <stop> it
      Given the owner was allowed to <stop> the key "helper"
      When the holder of "helper" tries to work in the plan "monday"
      Then the attempt is refused with "<code>"

      Examples:
        | stop    | code        |
        | revoke  | invalid_key |
        | suspend | forbidden   |

    Example: A suspended key works again once it is resumed
      Given the owner was allowed to suspend the key "helper"
      And the owner was allowed to resume the key "helper"
      When the holder of "helper" tries to work in the plan "monday"
      Then the attempt is allowed

    Example: The tasks of a suspended key wait until it is resumed
      Given the policy says:
        """
        routing: { default_model: atlas }
        """
      And the holder of "helper" was allowed to queue the task "draft"
      And the owner was allowed to suspend the key "helper"
      When a worker runs what is due
      Then the tasks are:
        | id    | status | attempts | waiting_for |
        | draft | queued | 0        | key         |
      Given the owner was allowed to resume the key "helper"
      When a worker runs what is due 1 minute later
      Then the tasks are:
        | id    | status    | attempts |
        | draft | completed | 1        |

    Example: A revoked key cannot be resumed
      Given the owner was allowed to revoke the key "helper"
      When the owner tries to resume the key "helper"
      Then the attempt is refused with "conflict"

    Scenario Outline: A key that is <stopped> twice keeps the first time on record
      Given the time is "2026-03-02T09:00:00Z"
      And the owner was allowed to <stop> the key "helper"
      And 5 minutes pass
      When the owner tries to <stop> the key "helper"
      Then the key is on record as <stopped> at "2026-03-02T09:00:00Z"

      Examples:
        | stop    | stopped   |
        | revoke  | revoked   |
        | suspend | suspended |

  Rule: Only an operator signs in to the console, and a sign-in can be ended

    Example: An operator is signed in
      When the holder of "desk" signs in to the console
      Then they are signed in

    Example: An operator who signs out is signed out
      Given the holder of "desk" signs in to the console
      When they sign out
      Then they are signed out

    Example: An agent cannot sign in
      When the holder of "helper" signs in to the console
      Then the sign-in is refused with "forbidden"
