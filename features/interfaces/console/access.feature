@interface
Feature: Who may use the console
  The console can release a refund or stop an agent, so it opens only to an operator,
  and no other site can act through that operator's browser.

  Background:
    Given a console with the operator "desk"

  Rule: Only an operator key opens it

    Example: A stranger is asked to sign in
      When the browser opens "/"
      Then the console answers 401 with "Operator key"

    Example: An operator signs in
      When the browser signs in as "desk"
      Then the console answers 200 with "Nothing is waiting"
      And the cookie is HttpOnly and SameSite, and neither it nor the key is stored

    Example: A bearer key needs no sign-in
      When "/" is fetched with the key "desk"
      Then the console answers 200 with "Nothing is waiting"

    Scenario Outline: An <role> signs in
      Given the caller has a new <role> key "other"
      When the browser signs in as "other"
      Then the console answers 403 with "is an <role> key"
      And the browser has no cookie

      Examples:
        | role     |
        | agent    |
        | observer |

    Scenario Outline: An <role> sends a bearer key
      Given the caller has a new <role> key "other"
      When "/console/plans" is fetched with the key "other"
      Then the console answers 403 with "is an <role> key"

      Examples:
        | role     |
        | agent    |
        | observer |

  Rule: The cookie is for the console alone

    Example: The other routes do not take it
      When the browser signs in as "desk"
      Then the cookie opens none of "POST /rpc, POST /v1/chat/completions, GET /metrics"

    Example: Behind HTTPS it never travels in the clear
      Given the browser sends "x-forwarded-proto" as "https"
      When the browser signs in as "desk"
      Then the cookie is Secure

  Rule: A sign-in ends after twelve hours, at sign-out, or with its key

    Background:
      Given the browser signs in as "desk"

    Scenario Outline: Time passes
      Given the console's clock moves on <minutes> minutes
      When the browser opens "/"
      Then the console answers <status> with "<text>"

      Examples:
        | minutes | status | text               |
        | 719     | 200    | Nothing is waiting |
        | 720     | 401    | Operator key       |

    Example: A copy of the cookie is no use after sign-out
      Given the operator presses "Sign out"
      When the browser opens "/" with its old cookie
      Then the console answers 401 with "Operator key"

    Example: A new key of the same name does not revive it
      Given the key "desk" is revoked
      And the caller has a new operator key "desk"
      When the browser opens "/"
      Then the console answers 401 with "Operator key"

  Rule: An action must come from the console's own page

    Background:
      Given the plan "ticket" waits to run "refund" with the note "late"
      And the browser signs in as "desk"

    Scenario Outline: Another origin sends the form
      Given the browser sends "<header>" as "<value>"
      When the operator presses "Grant"
      Then the console answers 403 with "Nothing was changed"
      And the only approval is "pending"

      Examples:
        | header         | value                     |
        | sec-fetch-site | cross-site                |
        | sec-fetch-site | same-site                 |
        | origin         | https://elsewhere.example |
        | origin         | null                      |

    Example: The form is from another sign-in
      Given the page stays open while the browser signs in again as "desk"
      When the operator presses "Grant"
      Then the console answers 403 with "Nothing was changed"
      And the only approval is "pending"

    Example: Another origin cannot sign the browser in
      Given the browser sends "sec-fetch-site" as "cross-site"
      When the browser signs in as "desk"
      Then the console answers 403 with "Nothing was changed"
