@interface
Feature: Answering in the console
  A click can release a refund. It must do what the operator meant, on the request as it
  stands now, and a mistake must be undone while that is still possible.

  Background:
    Given a console with the operator "desk"
    And the plan "ticket" paid $1.00 to "atlas"
    And the plan "ticket" waits to run "refund" with the note "late"
    And the browser signs in as "desk"

  Rule: A grant can be taken back until the agent has used it

    Background:
      Given the operator presses "Grant"

    Example: The agent has not asked again
      When the operator presses "Take back and deny"
      Then the console answers 200 with "refund was denied by desk"
      And the only approval is "denied"

    Example: The agent was quicker
      Given the plan "ticket" runs "refund" with the note "late"
      When the operator presses "Take back and deny"
      Then the console answers 409 with "was already used"
      And the only approval is "used"

  Rule: A grant from an older page never overturns a denial by itself

    Background:
      Given the operator "omar" denies the request

    Example: The operator is told of the denial
      When the operator presses "Grant"
      Then the console answers 409 with "omar denied"
      And the only approval is "denied"

    Example: The operator then overrides it on purpose
      Given the operator presses "Grant"
      When the operator presses "Grant despite the denial"
      Then the console answers 200 with "refund was granted by desk"

  Rule: No grant is offered for a plan that cannot go on

    Example: The plan was stopped
      Given an operator stops the plan "ticket"
      When the browser opens "/"
      Then the page says "was stopped, so this can no longer go ahead"
      And the page has no button "Grant"

    Example: The plan is out of time
      Given each plan may run for 60 seconds
      And the console's clock moves on 1 minutes
      When the browser opens "/"
      Then the page says "is out of time"
      And the page has no button "Grant"

    Example: The plan ran out of time after the grant
      Given each plan may run for 60 seconds
      And the operator presses "Grant"
      And the console's clock moves on 1 minutes
      When the browser opens "/console/approvals?show=answered"
      Then the page says "is out of time"
      And the page does not say "It can go ahead"

  Rule: A request that needs two operators offers each of them one grant

    Background:
      Given the policy says:
        """
        tools: { rules: [{ name: wires, tool: wire, decision: ask, approvers: 2 }] }
        """
      And the operator presses "Deny"
      And the plan "ticket" waits to run "wire" with the note "urgent"
      And the browser opens "/"
      And the operator presses "Grant"

    Example: The first operator can only deny it now
      Then the page says "Granted so far by: desk."
      And the page has no button "Grant"

    Example: The second completes it
      Given the caller has a new operator key "omar"
      And the browser signs in as "omar"
      When the operator presses "Grant"
      Then the page says "wire was granted by desk and omar"

  Rule: A request says whose it is

    Example: The labels of its plan
      Given the policy says:
        """
        labels: [team]
        """
      And the team "claims" paid $1.00
      And the plan "claims" waits to run "refund" with the note "broken"
      When the browser opens "/console/approvals"
      Then the page says "team: claims" and then "broken"

  Rule: An answered request can be read again

    Example: The latest answer comes first, with its arguments and its operator
      Given the operator "omar" denies the request
      And the console's clock moves on 1 minutes
      And the plan "other" waits to run "refund" with the note "broken"
      And the operator "olga" grants the request
      When the browser opens "/console/approvals?show=answered"
      Then the page says "broken" and then "granted by olga"
      And the page says "granted by olga" and then "late"
      And the page says "late" and then "denied by omar"

    Example: From the plan's trail
      Given the operator "omar" denies the request
      And the browser opens "/console/plan?id=ticket"
      When the operator follows "See the request"
      Then the page says "late" and then "denied by omar"

  Rule: The operator comes back to where they were

    Example: After following a link while signed out
      Given the operator presses "Sign out"
      And the browser opens the link to the only approval
      When the operator signs in on that page as "desk"
      Then the console answers 200 with "late"
      And the browser is at "/console/approval?id=apr_"

    Example: After an answer on a later page
      Given the console has 12 approvals
      And the browser opens "/"
      And the page says "Waiting for you (13)"
      And the operator follows "Next page"
      When the operator presses "Deny"
      Then the page says "was denied by desk" and then "First page"

    Scenario Outline: A sign-in never leads out of the console
      Given the operator presses "Sign out"
      And the browser opens "/console/sign-in?back=<address>"
      When the operator signs in on that page as "desk"
      Then the browser is at exactly "/"

      Examples:
        | address                                 |
        | https://elsewhere.example/console/plans |
        | //elsewhere.example                     |
        | /metrics                                |
