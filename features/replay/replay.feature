Feature: What would this change do?
  A new limit or a cheaper model looks harmless until it meets real traffic.
  Replay decides the recorded traffic again under another policy, before that policy goes live.
  Here a call to a tier has 1,000 tokens in and 100 out: $0.20 on "atlas", and $0.02 on "wren".

  Background:
    Given the policy says:
      """
      models:
        atlas: { vision: true, price: { input: 100, output: 1000 } }
        wren: { vision: false, price: { input: 10, output: 100 } }
      routing: { tiers: { default: atlas } }
      guardrails: { max_cost: 1 }
      budgets: { team: { max_cost: 10, per: day } }
      """

  Rule: Under the unchanged policy nothing changes

    Example: Calls that ran side by side replay unchanged, refusals included
      Given the agent starts 20 calls at once that could each cost $0.30
      And the running call ends at a cost of $0.05
      And the agent starts 2 calls at once that could each cost $0.30
      When the traffic is replayed
      Then 0 of 22 calls would change
      And the cost would go from $0.05 to $0.05

    Example: A replay writes nothing
      Given the agent calls the "default" tier
      When the traffic is replayed
      Then the plan's whole history reads "call, settlement"

  Rule: Replay shows the calls that would be routed differently, and says that their cost is an estimate

    Background:
      Given the agent calls the "default" tier
      And the task includes an image
      And the agent calls the "default" tier

    Example: A cheaper model takes one call, and cannot do the other
      Given the policy now says:
        """
        routing: { tiers: { default: wren } }
        """
      When the traffic is replayed
      Then the changes would be:
        | kind     | before | after              |
        | rerouted | atlas  | wren               |
        | refused  | atlas  | capability_blocked |
      And the cost would go from $0.40 to $0.02
      And $0.02 of the new cost is an estimate

    Example: A new price alone changes no decision, and its cost is exact
      Given the policy now says:
        """
        models: { atlas: { price: { input: 50 } } }
        """
      When the traffic is replayed
      Then 0 of 2 calls would change
      And the cost would go from $0.40 to $0.30
      And $0.00 of the new cost is an estimate

  Rule: Limits and budgets are worked out again, in order

    Background:
      Given the agent's calls are charged to the budget "team"
      And the agent has spent $0.60
      And 1 hour passes
      And the agent has spent $0.30
      And the agent makes a call that could cost $0.50

    Example: A tighter budget refuses a call that ran
      Given the policy now says:
        """
        budgets: { team: { max_cost: 0.75 } }
        """
      When the traffic is replayed
      Then the changes would be:
        | kind    | after            |
        | refused | budget_exhausted |
      And the cost would go from $0.90 to $0.60

    Example: A looser limit allows a call that was refused, at its worst case
      Given the policy now says:
        """
        guardrails: { max_cost: 2 }
        """
      When the traffic is replayed
      Then the changes would be:
        | kind          | before           | after |
        | newly_allowed | budget_exhausted | atlas |
      And the cost would go from $0.90 to $1.40
      And $0.50 of the new cost is an estimate

    Example: Earlier traffic is left out of the figures, but its money stays spent
      When the traffic of the last 30 minutes is replayed
      Then 0 of 2 calls would change
      And the cost would go from $0.30 to $0.30

  Rule: Tool calls are decided again too

    Example: A tool would now need approval
      Given the agent uses the tool "pay"
      And the policy now says:
        """
        guardrails: { required_confirmations: [pay] }
        """
      When the traffic is replayed
      Then the changes would be:
        | subject   | before | after                 |
        | tool_call | pay    | confirmation_required |

  Rule: Replay sums up what shadow tiers would have done

    Example: A shadow tier would have moved one call and blocked another
      Given the policy says:
        """
        routing: { default_model: atlas, tiers: { default: { model: wren, mode: shadow } } }
        """
      And the agent calls the "default" tier
      And the task uses tools
      And the agent calls the "default" tier
      When the traffic is replayed
      Then 0 of 2 calls would change
      And the shadow tiers would have done this:
        | tier    | calls | would_reroute | would_block | cost | cost_if_active |
        | default | 2     | 1             | 1           | 0.40 | 0.02           |
