Feature: Hold, then settle
  A limit that is checked after the money is gone only reports the damage.
  No call starts unless its worst case fits what the plan has left. Prices are for a million tokens.

  Background:
    Given the policy says:
      """
      models:
        atlas: { max_output_tokens: 100000, price: { input: 10, output: 100 } }
        cacher: { price: { input: 10, output: 0, cache_write: 20 } }
        free: { price: { input: 0, output: 0 } }
        mystery: {}
      routing: { default_model: atlas }
      """
    And a plan that may spend $10.00

  Rule: A call starts only if its worst case fits

    Example: A call that fits to the cent starts
      Given the agent has spent $7.00
      When the agent makes a call that could cost $3.00
      Then the call is allowed

    Example: A call that could cost a cent too much is refused
      Given the agent has spent $7.00
      When the agent makes a call that could cost $3.01
      Then the call is refused with "budget_exhausted"
      And no provider was called
      And the plan has spent $7.00

    Example: The worst case is all of the input and the whole output limit
      When the agent starts a call to "atlas" with 100,000 tokens in and up to 50,000 out
      Then the plan holds $6.00

    Example: Each answer that is asked for may reach the limit
      When the agent asks "atlas" for 3 answers of up to 10,000 tokens
      Then the plan holds $3.00

    Example: A long request is held at its tier's prices
      Given the policy says:
        """
        models: { atlas: { price: { tiers: [{ above_tokens: 50000, input: 20, output: 200 }] } } }
        """
      When the agent starts a call to "atlas" with 100,000 tokens in and up to 10,000 out
      Then the plan holds $4.00

    Example: Input that might be written to the cache is held at that price
      When the agent starts a call to "cacher" with 100,000 tokens in and up to 0 out
      Then the plan holds $2.00

  Rule: Money held for unfinished work cannot be spent again

    Example: A second call does not fit beside the first one's hold
      Given $8.00 is held for a call that is still running
      When the agent makes a call that could cost $3.00
      Then the call is refused because only $2.00 is free
      And no provider was called

    Example: A second call fits once the first has turned out cheap
      Given $8.00 is held for a call that is still running
      And the running call ends at a cost of $1.00
      When the agent makes a call that could cost $3.00
      Then the call is allowed

    Example: Of twenty calls at the same moment, only those that fit start
      Given a plan that may spend $1.00
      When the agent starts 20 calls at once that could each cost $0.30
      Then exactly 3 of them are allowed
      And the plan holds $0.90

    Example: Calls at the same moment cannot overspend a plan that was never seen before
      Given the policy says:
        """
        guardrails: { max_cost: 1 }
        """
      And a new plan
      When the agent starts 20 calls at once that could each cost $0.30
      Then exactly 3 of them are allowed

  Rule: A call with no output limit of its own gets the one that fits

    Example: The output is limited when the model's maximum does not fit
      When the agent starts a call to "atlas" with 100,000 tokens in and no output limit
      Then the call's output is limited to 90,000 tokens
      And the plan holds $10.00

    Example: The output is not limited when the model's maximum fits
      When the agent starts a call to "atlas" with 0 tokens in and no output limit
      Then the call's output is not limited

    Example: A caller's own limit is never lowered
      When the agent starts a call to "atlas" with 100,000 tokens in and up to 90,001 out
      Then the call is refused with "budget_exhausted"
      And the plan holds $0.00

  Rule: A call is charged what it really cost, once

    Background:
      Given $3.00 is held for a call that is still running

    Scenario Outline: A call that cost <comparison> than was held is charged its real cost
      When the running call ends at a cost of <cost>
      Then the plan has spent <cost>
      And the plan holds $0.00

      Examples:
        | comparison | cost   |
        | less       | $0.40  |
        | more       | $12.00 |

    Example: A call is priced as when it started
      Given the policy now says:
        """
        models: { atlas: { price: { input: 900 } } }
        """
      When the running call ends after 1,000 tokens in and 100 out
      Then the plan has spent $0.02

    Example: A call that failed at no cost frees its hold
      When the running call fails at no cost
      Then the plan has spent $0.00
      And the plan holds $0.00

    Example: A call that is settled twice is charged once
      Given the running call ends at a cost of $0.40
      When the running call ends at a cost of $2.00
      Then the plan has spent $0.40

  Rule: A free model always runs, and one with no price never runs under a money limit

    Example: A free model runs on an overspent plan
      Given $3.00 is held for a call that is still running
      And the running call ends at a cost of $12.00
      When the agent starts a call to "free" with 1,000 tokens in and up to 1,000 out
      Then the call is allowed

    Example: A model with no price is refused under a money limit
      When the agent starts a call to "mystery" with 1,000 tokens in and up to 1,000 out
      Then the call is refused with "price_unknown"
      And the refusal mentions "models.mystery.price"
      And the plan holds $0.00

    Example: A model with no price runs where there is no money limit
      Given a plan that may take 5 steps
      When the agent starts a call to "mystery" with 1,000 tokens in and up to 1,000 out
      Then the call is allowed

  Rule: Loading a plan frees none of its money

    Scenario Outline: A load of <what> leaves what is spent and held
      Given the agent has spent $4.00
      And $5.00 is held for a call that is still running
      When the plan is loaded with:
        """
        <metadata>
        """
      Then the plan has spent $4.00
      And the plan holds $5.00

      Examples:
        | what           | metadata                     |
        | lower counters | counters: { spent: 0 }       |
        | a new limit    | guardrails: { max_cost: 20 } |
