Feature: The capability gate comes before the runner
  A model that cannot do a task still charges for trying, and its answer looks like any other.
  A task that no available model can do fails before anything runs or is paid for.

  Background:
    Given the policy says:
      """
      models:
        atlas: { vision: true, price: { input: 0, output: 100 } }
        wren: { vision: false, price: { input: 0, output: 10 } }
      routing:
        tiers:
          default: wren
          look: { model: atlas, requires: { vision: true } }
          blind: { model: wren, requires: { vision: true } }
      """

  Rule: A task that no available model can do fails without running

    Example: A task runs on its tier's model when that is capable
      Given the task "caption" is queued for the "look" tier
      When a worker runs what is due
      Then the task "caption" is completed by "atlas"

    Example: A task whose tier's model lacks vision fails without running
      Given the task "caption" is queued for the "blind" tier
      When a worker runs what is due
      Then the task "caption" has failed with "capability_blocked"
      And the error of the task "caption" mentions "vision"
      And no runner was called

    Example: A task whose prompt is too long for the model fails without running
      Given the policy says:
        """
        models: { wren: { context_tokens: 10 } }
        """
      And these tasks are queued:
        | id    | prompt                                                                         |
        | essay | Read this report from its first page to its last, and then sum up each chapter |
      When a worker runs what is due
      Then the task "essay" has failed with "capability_blocked"
      And no runner was called

    Example: A task is judged by the policy as it stands when its turn comes
      Given the task "caption" is queued for the "look" tier
      And the policy now says:
        """
        models: { atlas: { vision: false } }
        """
      When a worker runs what is due
      Then the task "caption" has failed with "capability_blocked"
      And no runner was called

    Example: Blocked tasks at the head of the queue stall nothing
      Given these tasks are queued:
        | id      | tier    | priority |
        | caption | blind   | 9        |
        | guess   | unheard | 9        |
        | tidy    |         | 0        |
      When a worker runs what is due
      Then the tasks are:
        | id      | status    | error_code         |
        | caption | failed    | capability_blocked |
        | guess   | failed    | capability_blocked |
        | tidy    | completed |                    |

  Rule: A worker runs each task on the model that routing chooses

    Example: A worker's capable default runs a task that the tier's model cannot do
      Given the worker's default model is "atlas"
      And the task "caption" is queued for the "blind" tier
      When a worker runs what is due
      Then the task "caption" is completed by "atlas"
      And the routing of the task "caption" mentions "vision"

    Example: A pinned worker runs a task on its own model
      Given the worker is pinned to "wren"
      And the task "caption" is queued for the "look" tier
      When a worker runs what is due
      Then the tasks are:
        | status    | model | source          |
        | completed | wren  | worker_explicit |

    Example: A task's own model runs it, even on a pinned worker
      Given the worker is pinned to "atlas"
      And these tasks are queued:
        | tier | model |
        | look | wren  |
      When a worker runs what is due
      Then the tasks are:
        | status    | model | source   |
        | completed | wren  | explicit |

  Rule: With no provider in the policy, a dry run is for a worker with a runner of its own

    Example: A dry run asks for no provider, and still for a window that fits
      Given the policy says:
        """
        models: { tiny: { context_tokens: 1 }, roomy: { context_tokens: 1000 } }
        routing: { tiers: { small: tiny, large: roomy } }
        """
      When these tasks get a dry run:
        | id     | tier  |
        | first  | small |
        | second | large |
      Then the dry run shows:
        | id     | blocked |
        | first  | true    |
        | second | false   |
