@interface
Feature: Who may use the console
  The console can release a refund or stop an agent, so it opens only to an operator,
  and no other site can act through that operator's browser.

  Background:
    Given a gateway in front of scripted providers
    And the policy says:
      """
      models:
        atlas: { provider: main, price: { input: 3, output: 15 } }
      routing: { default_model: atlas }
      guardrails: { max_cost: 10, required_confirmations: [refund] }
      """
    And the caller has a new operator key "desk"

  Rule: Only an operator key opens it

    Example: A stranger is asked to sign in
      When the browser opens "/"
      Then the status is 401
      And the page contains "Operator key"

    Example: An operator signs in
      When the browser signs in as "desk"
      Then the status is 200
      And the page contains "Nothing is waiting"
      And the browser has:
        | cookie | /; HttpOnly; SameSite=Strict/ |

    Example: A bearer key needs no sign-in
      Given requests have the header "authorization" set to "Bearer <desk>"
      When the browser opens "/"
      Then the status is 200
      And the page contains "Nothing is waiting"

    Scenario Outline: An <role> signs in
      Given the caller has a new <role> key "other"
      When the browser signs in as "other"
      Then the status is 403
      And the page contains "is an <role> key"
      And the browser has:
        | cookie | absent |

      Examples:
        | role     |
        | agent    |
        | observer |

    Scenario Outline: An <role> sends a bearer key
      Given the caller has a new <role> key "other"
      And requests have the header "authorization" set to "Bearer <other>"
      When the browser opens "/console/plans"
      Then the status is 403
      And the page contains "is an <role> key"

      Examples:
        | role     |
        | agent    |
        | observer |

  Rule: The cookie is kept from eavesdroppers

    Example: Behind HTTPS it never travels in the clear
      Given requests have the header "x-forwarded-proto" set to "https"
      When the browser signs in as "desk"
      Then the browser has:
        | cookie | /; Secure/ |

  Rule: A sign-in ends after twelve hours, or with its key

    Background:
      Given the browser signs in as "desk"

    Scenario Outline: Time passes
      Given <minutes> minutes pass
      When the browser opens "/"
      Then the status is <status>
      And the page contains "<text>"

      Examples:
        | minutes | status | text               |
        | 719     | 200    | Nothing is waiting |
        | 720     | 401    | Operator key       |

    Example: A new key of the same name does not revive it
      Given an operator has called key.revoke with "name: desk"
      And the caller has a new operator key "desk"
      When the browser opens "/"
      Then the status is 401
      And the page contains "Operator key"

  Rule: An action must come from the console's own page

    Background:
      Given the agent works on the plan "ticket"
      And the agent uses the tool "refund" with "note: late"
      And the browser signs in as "desk"

    Scenario Outline: Another origin sends the form
      Given requests have the header "<header>" set to "<value>"
      When the operator presses "Grant"
      Then the status is 403
      And the page contains "Nothing was changed"
      And the approvals are:
        | status  |
        | pending |

      Examples:
        | header         | value                     |
        | sec-fetch-site | cross-site                |
        | sec-fetch-site | same-site                 |
        | origin         | https://elsewhere.example |
        | origin         | null                      |

    Example: Another origin cannot sign the browser in
      Given requests have the header "sec-fetch-site" set to "cross-site"
      When the browser signs in as "desk"
      Then the status is 403
      And the page contains "Nothing was changed"
