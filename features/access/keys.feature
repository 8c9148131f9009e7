Feature: Keys and roles
  An agent that could raise its own limits or approve its own actions would have none.
  Each key has a role, and an operator can stop a key at once.

  Background:
    Given these models:
      | model |
      | atlas |
    And these keys:
      | name     | role     |
      | helper   | agent    |
      | desk     | operator |
      | recorder | observer |
    And the holder of "helper" uses the tool "search" in the plan "monday"

  Rule: Only an operator manages keys, limits and approvals

    Scenario Outline: An agent may not <deed>
      When the holder of "helper" tries "<operation>" with "<input>"
      Then the attempt is refused with "forbidden"

      Examples:
        | deed                    | operation      | input                                     |
        | create a key            | key.create     | name: mine, role: operator                |
        | revoke a key            | key.revoke     | name: desk                                |
        | suspend a key           | key.suspend    | name: desk                                |
        | load its plan           | plan.load      | id: monday, metadata: {}                  |
        | raise its plan's limits | plan.set       | id: monday, guardrails: { max_steps: 99 } |
        | say what a call costs   | call.admit     | plan: monday, model: atlas, worst_case: 0 |
        | grant a request         | approval.grant | id: any                                   |
        | deny a request          | approval.deny  | id: any                                   |

    Scenario Outline: An operator may <deed>
      When the holder of "desk" tries "<operation>" with "<input>"
      Then the attempt is allowed

      Examples:
        | deed                  | operation  | input                                     |
        | create a key          | key.create | name: other, role: agent                  |
        | load a plan           | plan.load  | id: monday, metadata: {}                  |
        | raise a plan's limits | plan.set   | id: monday, guardrails: { max_steps: 99 } |
        | say what a call costs | call.admit | plan: monday, model: atlas, worst_case: 0 |
        | stop a plan           | plan.stop  | id: monday                                |

  @in-process
  Rule: An observer does no work

    Example: An observer may not use a tool
      When the holder of "recorder" uses the tool "search" in the plan "tuesday"
      Then the tool call is refused with "forbidden"

    Scenario Outline: An observer may not <deed>
      When the holder of "recorder" tries "<operation>" with "<input>"
      Then the attempt is refused with "forbidden"

      Examples:
        | deed           | operation      | input                   |
        | look at a plan | plan.show      | id: monday              |
        | queue a task   | task.add       | tasks: [{ prompt: Go }] |
        | open a session | session.create | model: atlas            |

  Rule: A key needs a free name, and terms that the policy knows

    Scenario Outline: No key is made with <fault>
      When the holder of "desk" tries "key.create" with "<input>"
      Then the attempt is refused with "<code>"

      Examples:
        | fault                  | input                                         | code            |
        | a name that is taken   | name: helper, role: agent                     | conflict        |
        | a plan for an operator | name: other, role: operator, plan: monday     | invalid_request |
        | an unknown budget      | name: other, role: agent, budget: travel      | invalid_request |
        | an unknown label       | name: other, role: agent, labels: { team: a } | invalid_request |

    Example: The name of a revoked key is free again
      Given the holder of "desk" has done "key.revoke" with "name: helper"
      And these keys:
        | name   | role  |
        | helper | agent |
      When the holder of "helper" uses the tool "search" in the plan "tuesday"
      Then the tool call is allowed

  Rule: A revocation is final, and a suspension lasts until the key is resumed

    Scenario Outline: A key that was <stopped> is refused
      Given the holder of "desk" has done "<operation>" with "name: helper"
      When the holder of "helper" uses the tool "search" in the plan "monday"
      Then the tool call is refused with "<code>"

      Examples:
        | stopped   | operation   | code        |
        | revoked   | key.revoke  | invalid_key |
        | suspended | key.suspend | forbidden   |

    Example: A suspended key works again once it is resumed
      Given the holder of "desk" has done "key.suspend" with "name: helper"
      And the holder of "desk" has done "key.resume" with "name: helper"
      When the holder of "helper" uses the tool "search" in the plan "monday"
      Then the tool call is allowed

    Example: A revoked key cannot be resumed
      Given the holder of "desk" has done "key.revoke" with "name: helper"
      When the holder of "desk" tries "key.resume" with "name: helper"
      Then the attempt is refused with "conflict"

  Rule: The tasks of a revoked key fail, unless its name has a new key

    Background:
      Given the policy's default model is "atlas"
      And the holder of "helper" has done "task.add" with "tasks: [{ id: draft, prompt: Go }]"
      And the holder of "desk" has done "key.revoke" with "name: helper"

    Example: A stolen key spends nothing more once it is revoked
      When a worker runs what is due
      Then the tasks are:
        | id    | status | attempts |
        | draft | failed | 0        |

    Example: A key that is replaced loses no task
      Given these keys:
        | name   | role  |
        | helper | agent |
      When a worker runs what is due
      Then the tasks are:
        | id    | status    |
        | draft | completed |

  Rule: The tasks of a suspended key wait until it is resumed

    Background:
      Given the policy's default model is "atlas"
      And the holder of "helper" has done "task.add" with "tasks: [{ id: draft, prompt: Go }]"
      And the holder of "desk" has done "key.suspend" with "name: helper"

    Example: The task waits, and uses no attempt
      When a worker runs what is due
      Then the tasks are:
        | id    | status | attempts | waiting_for |
        | draft | queued | 0        | key         |

    Example: The task runs once the key is resumed
      Given a worker runs what is due
      And the holder of "desk" has done "key.resume" with "name: helper"
      When a worker runs what is due 1 minute later
      Then the tasks are:
        | id    | status    | attempts |
        | draft | completed | 1        |
