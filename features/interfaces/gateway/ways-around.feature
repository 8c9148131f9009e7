@interface
Feature: An agent key cannot take what is an operator's
  An agent chooses its own plan ids and opens its own sessions, so neither may give it a say over anything else.

  Background:
    Given a gateway in front of scripted providers
    And the policy says:
      """
      models:
        atlas: { provider: main, price: { input: 3, output: 15 } }
        sage: { provider: main, price: { input: 30, output: 150 } }
      guards: { cost: { input_above: 20 } }
      """

  Rule: The plan of a task or a recording is theirs from the start

    Scenario Outline: An agent names the plan <plan>
      Given the agent works on the plan <plan>
      When the agent sends a chat request to "atlas"
      Then the request is refused with 403 "forbidden"
      And there is no plan "<taken>"

      Examples:
        | plan                                | taken          |
        | "task:nightly", a child of "mine"   | task:nightly   |
        | "mine", a child of "task:nightly"   | task:nightly   |
        | "media:20260301", a child of "mine" | media:20260301 |

    Example: An agent may act in the plan of its own task
      Given the caller has called task.add with "tasks: [{ id: nightly, prompt: Hi }]"
      And the agent works on the plan "task:nightly"
      When the agent sends a chat request to "atlas"
      Then the status is 200

    Example: An agent cannot take the id of a recording's follow-up task
      When the caller calls task.add with "tasks: [{ id: 'media:20260301/desk/090000_300:1', prompt: Hi }]"
      Then there is no task

  Rule: A denial of a model follows the key that asked

    Example: The agent confirms the denied model in a session, under a new plan
      Given the caller has a new agent key "chat" with "speaks_for_user: true"
      And the agent sends a chat request to "sage"
      And the request is refused with 403 "consent_required"
      And an operator denies the request
      And the caller has called session.create with "model: sage, confirm_expensive_model: true"
      And requests have the header "x-holdpoint-session" set to "<session>"
      And the agent works on the plan "fresh"
      When the agent sends a chat request to "sage"
      Then the providers got 0 requests
      And the reply contains "consent_required"

  Rule: Only an operator sets a plan's limits

    Example: An agent tries to raise its own limit
      Given the agent has sent a chat request to "atlas"
      When the caller calls plan.set with "id: first-plan, guardrails: { max_steps: 500 }"
      Then the method is refused with "forbidden"
