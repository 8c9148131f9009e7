@in-process
Feature: Each run of an agent is a plan
  A coding agent knows nothing of plans, but it names its run and its subagents.
  The run gets the policy's limits, and whatever a subagent uses, the run has used.

  Background:
    Given the agent works in the run "r-1"

  Rule: A subagent's plan is a child of whoever started it

    Example: A run with no key is a plan by itself
      When the model's reply asks for "search"
      Then the plans are:
        | id      | parent | tool_calls |
        | run:r-1 |        | 1          |

    Scenario Outline: A subagent <case> is a child of the run
      Given its subagent <subagent> takes over
      When the model's reply asks for "search"
      Then the plans are:
        | id            | parent  | tool_calls |
        | run:r-1       |         | 1          |
        | run:r-1/scout | run:r-1 | 1          |

      Examples:
        | case                         | subagent                     |
        | that names no starter        | "scout"                      |
        | that names itself as starter | "scout", started by "scout", |

    Example: A subagent's own subagent counts for both of those above it
      Given its subagent "scout", started by "lead", takes over
      When the model's reply asks for "search"
      Then the plans are:
        | id            | parent       | tool_calls |
        | run:r-1       |              | 1          |
        | run:r-1/lead  | run:r-1      | 1          |
        | run:r-1/scout | run:r-1/lead | 1          |

    Example: A subagent stays where it is when the hook does not know who started it
      Given its subagent "scout", started by "lead", takes over
      And the model's reply asks for "search"
      When the hook checks "edit"
      Then the plans are:
        | id            | parent       | tool_calls |
        | run:r-1       |              | 2          |
        | run:r-1/lead  | run:r-1      | 2          |
        | run:r-1/scout | run:r-1/lead | 2          |

  Rule: A run belongs to its key

    Background:
      Given these keys:
        | name  | role  | plan    |
        | first | agent |         |
        | bound | agent | nightly |

    Example: Two keys that use one run id have a plan each, under the key's own plan if it has one
      Given the run is under the key "first"
      And the model's reply asks for "search"
      And the run is under the key "bound"
      When the model's reply asks for "search"
      Then the plans are:
        | id            | parent  | tool_calls |
        | nightly       |         | 1          |
        | run:bound:r-1 | nightly | 1          |
        | run:first:r-1 |         | 1          |

  Rule: No run id can pass for another plan's

    Scenario Outline: The run "<id>" gets a plan under a made-up name
      Given the agent works in the run "<id>"
      When the model's reply asks for "search"
      Then the plans are:
        | id          |
        | run:~<name> |

      Examples:
        | id        | name                             |
        | r-1/scout | eaf2e376b75f6ca70deaf51f1ee60347 |
        | first:r-1 | d83d9667348264c10955f353b38647bf |
