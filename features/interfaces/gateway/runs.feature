@interface
Feature: A run is a plan
  A coding agent cannot be told to name a plan, but it sends an id of its own with each call of a run.

  Background:
    Given a gateway in front of scripted providers
    And the policy says:
      """
      models:
        atlas: { provider: main, id: atlas-2026, price: { input: 10, output: 100 } }
        sonata: { provider: claude, price: { input: 10, output: 100 } }
      guardrails: { max_steps: 1 }
      """
    And requests have no header "x-holdpoint-plan"

  Rule: The calls of one run share its limits

    Scenario Outline: The calls that share <header> share the limits
      Given requests have the header "<header>" set to "monday"
      And the agent has sent a chat request to "atlas"
      When the agent sends a chat request to "atlas"
      Then the request is refused with 403 "step_limit"
      And the plans are:
        | id             |
        | run:ann:monday |

      Examples:
        | header       |
        | session-id   |
        | x-session-id |

    Example: Another run starts afresh
      Given requests have the header "x-claude-code-session-id" set to "monday"
      And the agent has sent a messages request to "sonata"
      And requests have the header "x-claude-code-session-id" set to "tuesday"
      When the agent sends a messages request to "sonata"
      Then the reply's headers have:
        | x-holdpoint-plan | "run:ann:tuesday" |

  Rule: With no such header, a conversation is a run

    Background:
      Given "main" will reply with "text: Hello"
      And the agent has sent a chat request to "atlas" with "messages: [{ role: user, content: Hi }]"

    Scenario Outline: The next request <does>
      When the agent sends a chat request to "atlas" with "messages: [<history>{ role: user, content: Hi }]"
      Then the status is <status>

      Examples:
        | does                          | history                                                           | status |
        | carries the reply on          | { role: user, content: Hi }, { role: assistant, content: Hello }, | 403    |
        | keeps only the reply          | { role: assistant, content: Hello },                              | 403    |
        | opens with the same words     |                                                                   | 200    |
        | carries on some other's reply | { role: user, content: Hi }, { role: assistant, content: Howdy }, | 200    |

  Rule: A run belongs to its key

    Example: Two keys cannot collide on an id
      Given requests have the header "session-id" set to "monday"
      And the agent has sent a chat request to "atlas"
      And the caller has a new agent key "bob"
      When the agent sends a chat request to "atlas"
      Then the reply's headers have:
        | x-holdpoint-plan | "run:bob:monday" |

    Scenario Outline: Another key names the plan "<plan>"
      Given the caller has a new agent key "bob"
      And requests have the header "x-holdpoint-plan" set to "<plan>"
      When the agent sends a chat request to "atlas"
      Then the status is <status>

      Examples:
        | plan                 | status |
        | run:ann:monday       | 403    |
        | run:ann:monday/scout | 403    |
        | run:bob:monday       | 200    |
        | run:2026:monday      | 200    |

  Rule: A run stays under the limits above it

    Example: A new run does not escape the key's plan
      Given the caller has a new agent key "bob" with "plan: team"
      And requests have the header "session-id" set to "monday"
      And the agent has sent a chat request to "atlas"
      And requests have the header "session-id" set to "tuesday"
      When the agent sends a chat request to "atlas"
      Then the request is refused with 403 "step_limit"
      And the reply contains "team"

    Scenario Outline: A subagent of <client> counts towards its run
      Given requests have the header "<run>" set to "monday"
      And requests have the header "<agent>" set to "scout"
      And the agent has sent a chat request to "atlas"
      Then the plans are:
        | id                   |
        | run:ann:monday       |
        | run:ann:monday/scout |

      Examples:
        | client      | run                      | agent                  |
        | Claude Code | x-claude-code-session-id | x-claude-code-agent-id |
        | Codex       | session-id               | thread-id              |
        | opencode    | x-parent-session-id      | x-session-id           |

  Rule: The caller and the policy can say what a run is

    Example: A plan that is named wins
      Given requests have the header "session-id" set to "monday"
      And requests have the header "x-holdpoint-plan" set to "mine"
      When the agent sends a chat request to "atlas"
      Then the plans are:
        | id   |
        | mine |

    Scenario Outline: The policy says which headers count
      Given the policy says:
        """
        runs: { headers: <headers> }
        """
      And requests have the header "<sent>" set to "monday"
      And the agent has sent a chat request to "atlas"
      When the agent sends a chat request to "atlas"
      Then the status is <status>

      Examples:
        | headers    | sent       | status |
        | []         | session-id | 200    |
        | [X-Job-Id] | x-job-id   | 403    |
