@interface
Feature: Tasks over RPC
  An agent can queue work for later, under the same limits that bind it now.

  Background:
    Given a gateway in front of scripted providers
    And the policy says:
      """
      models: { atlas: { provider: main, price: { input: 0, output: 100 } } }
      routing: { default_model: atlas }
      budgets: { support: { max_cost: 1, per: total } }
      """
    And the caller has called task.add with "tasks: [{ id: draft, prompt: Write it., plan_id: monday }]"

  Rule: Tasks can be added and read

    Example: A result is read back
      Given a worker runs what is due
      When the caller calls task.show with "id: draft"
      Then the result has:
        | status | "completed" |
        | model  | "atlas"     |
        | result | "done"      |

    Example: A page of one status
      Given the caller has called task.add with "tasks: [{ id: a, prompt: A }, { id: b, prompt: B }]"
      And the caller has called task.cancel with "id: a"
      When the caller calls task.list with "status: queued, offset: 1, limit: 1"
      Then the result has:
        | length | 1       |
        | 0.id   | "draft" |

    Example: A dry run
      When the caller calls task.add with "dry_run: true, tasks: [{ prompt: A, max_output_tokens: 1000 }]"
      Then the result has:
        | worst_case | "0.10" |
      And the tasks are:
        | id    |
        | draft |

    Scenario Outline: <param> describes the worker of a dry run, and is not ignored without one
      When the caller calls task.add with "<param>: <value>, tasks: [{ prompt: A }]"
      Then the response has:
        | id         | 1      |
        | error.code | -32602 |
      And the tasks are:
        | id    |
        | draft |

      Examples:
        | param        | value |
        | worker_model | atlas |
        | pin          | true  |

  Rule: An agent reaches its own tasks, and an operator everyone's

    Scenario Outline: Another agent calls <method>
      Given the caller has a new agent key "bob"
      When the caller calls <method> with "<params>"
      Then the method is refused with "<code>"
      And the tasks are:
        | id    | status |
        | draft | queued |

      Examples:
        | method      | params                                                     | code            |
        | task.show   | id: draft                                                  | forbidden       |
        | task.cancel | id: draft                                                  | forbidden       |
        | task.retry  | id: draft                                                  | forbidden       |
        | task.add    | tasks: [{ prompt: A, depends_on: [draft] }]                | invalid_request |
        | task.add    | tasks: [{ id: draft, prompt: Write it., plan_id: monday }] | invalid_request |

    Scenario Outline: An <role> lists them
      Given the caller has a new <role> key "bob"
      When the caller calls task.list
      Then the result has:
        | length | <length> |

      Examples:
        | role     | length |
        | agent    | 0      |
        | operator | 1      |

    Example: Two agents use the same idempotency key
      Given the caller has called task.add with "tasks: [{ id: a, prompt: A, idempotency_key: k }]"
      And the caller has a new agent key "bob"
      When the caller calls task.add with "tasks: [{ id: b, prompt: B, idempotency_key: k }]"
      Then the result has:
        | 0.id | "b" |

  Rule: The plan and budget of an agent's key bind its tasks

    Example: A task in another agent's plan
      Given a worker runs what is due
      And the caller has a new agent key "bob"
      When the caller calls task.add with "tasks: [{ prompt: A, plan_id: monday }]"
      Then the method is refused with "invalid_request"

    Example: A key for one plan
      Given the caller has a new agent key "bob" with "plan: tuesday"
      When the caller calls task.add with "tasks: [{ prompt: A }]"
      Then the result has:
        | 0.plan_id | "tuesday" |

    Example: That key names another plan
      Given the caller has a new agent key "bob" with "plan: tuesday"
      When the caller calls task.add with "tasks: [{ prompt: A, plan_id: friday }]"
      Then the method is refused with "invalid_request"
