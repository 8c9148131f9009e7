@interface
Feature: Labels say whose call it is
  Rules and budgets go by labels, and the agent writes some of them.
  So what an operator or the start of a run has said must not be overwritten later.

  Background:
    Given a gateway in front of scripted providers
    And the policy says:
      """
      labels: [team, customer, user]
      models:
        atlas: { provider: main, price: { input: 1, output: 1 } }
        sage: { provider: claude, price: { input: 1, output: 1 } }
      """

  Rule: A call is charged and audited with its labels

    Example: They come from the header
      Given requests have the header "x-holdpoint-labels" set to "team=claims, customer=anna"
      When the agent sends a chat request to "atlas"
      Then the spend is:
        | team   | customer | user | calls |
        | claims | anna     |      | 1     |
      When an operator calls audit.export with "plan: first-plan"
      Then the result has:
        | 0.event_type     | "call"                                   |
        | 0.context.labels | { "team": "claims", "customer": "anna" } |

    Example: A tool check gives them over RPC
      When the caller calls tool.check with "plan: monday, labels: { team: claims }, calls: [{ name: search }]"
      And an operator calls audit.export with "plan: monday"
      Then the result has:
        | 0.event_type     | "tool_call"          |
        | 0.context.labels | { "team": "claims" } |

    Example: A task carries its own and its key's
      Given the caller has a new agent key "bob" with "labels: { team: claims }"
      And the caller has called task.add with "tasks: [{ id: hello, prompt: Hi, model: atlas, labels: { customer: 7 } }]"
      When a worker runs what is due
      And an operator calls audit.export with "plan: task:hello"
      Then the result has:
        | 0.event_type     | "call"                                |
        | 0.context.labels | { "team": "claims", "customer": "7" } |

    Scenario Outline: The end user of <request> fills the label "user"
      When the agent sends <request>
      Then the spend is:
        | team | customer | user | calls |
        |      |          | anna | 1     |

      Examples:
        | request                                                         |
        | a chat request to "atlas" with "user: anna"                     |
        | a responses request to "atlas" with "safety_identifier: anna"   |
        | a messages request to "sage" with "metadata: { user_id: anna }" |

  Rule: A key's label wins over a request's, and a plan's cannot be changed

    Example: The request names another team than its key
      Given the caller has a new agent key "bob" with "labels: { team: claims }"
      And requests have the header "x-holdpoint-labels" set to "team=sales,customer=anna"
      When the agent sends a chat request to "atlas"
      Then the spend is:
        | team   | customer | user | calls |
        | claims | anna     |      | 1     |

    Scenario Outline: A later request in <plan> says "<header>"
      Given the agent works on the plan "trip"
      And requests have the header "x-holdpoint-labels" set to "customer=anna"
      And the agent has sent a chat request to "atlas"
      And the agent works on the plan <plan>
      And requests have the header "x-holdpoint-labels" set to "<header>"
      When the agent sends a chat request to "atlas"
      And an operator calls audit.export
      Then the result has:
        | -3.event_type     | "call"   |
        | -3.context.labels | <labels> |

      Examples:
        | plan                       | header       | labels                                   |
        | "trip"                     | customer=    | { "customer": "anna" }                   |
        | "hotel", a child of "trip" | team=claims  | { "team": "claims", "customer": "anna" } |
        | "other"                    | customer=ben | { "customer": "ben" }                    |

    Example: The body names another end user than the plan has
      Given the agent has sent a chat request to "atlas" with "user: anna"
      When the agent sends a chat request to "atlas" with "user: ben"
      Then the request is refused with 409 "conflict"
      And the providers got 1 request

    Example: A key's label settles the matter on every request
      Given the caller has a new agent key "bob" with "labels: { user: desk }"
      And the agent has sent a chat request to "atlas" with "user: anna"
      When the agent sends a chat request to "atlas" with "user: ben"
      Then the status is 200

    Example: A task names another team than its plan has
      Given the caller has called tool.check with "plan: monday, labels: { team: claims }, calls: [{ name: search }]"
      When the caller calls task.add with "tasks: [{ prompt: Hi, plan_id: monday, labels: { team: sales } }]"
      Then there is no task

  Rule: A label that cannot be used is refused, and nothing is sent

    Scenario Outline: The header is "<header>"
      Given requests have the header "x-holdpoint-labels" set to "<header>"
      When the agent sends a chat request to "atlas"
      Then the request is refused with 400 "invalid_request"
      And the reply contains "<words>"
      And the providers got 0 requests

      Examples:
        | header        | words                  |
        | custmer=anna  | Did you mean customer? |
        | anna          | NAME=VALUE             |
        | team=a,team=b | two values             |

  Rule: A key cannot go round its own rate

    Example: Its tasks count as its calls
      Given the policy says:
        """
        budgets: { burst: { max_calls: 1, per: day, each: key } }
        """
      And the agent sends a chat request to "atlas"
      And the caller has called task.add with "tasks: [{ id: late, prompt: Hi, model: atlas }]"
      When a worker runs what is due
      Then the tasks are:
        | status | waiting_for |
        | queued | rate        |
