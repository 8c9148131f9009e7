Feature: Bad models and tiers are dropped alone
  One slip in a long list of models should not stop every agent.
  The check still calls it an error, and the rest of the policy serves.

  Rule: A fault in a model costs only that model

    Scenario Outline: <fault>: only that model is dropped
      When this policy is checked:
        """
        providers:
          main: { api: openai }
        models:
          atlas: { provider: main }
          sage: <entry>
        """
      Then the check finds only "<words>"
      And only "sage" is dropped

      Examples:
        | fault                     | entry                          | words                |
        | A flag that is not a flag | { vision: sometimes }          | true or false        |
        | A negative window         | { context_tokens: -1 }         | at least 0           |
        | Not a mapping             | large                          | must be a mapping    |
        | An unknown key            | { visoin: true }               | Did you mean vision? |
        | An undeclared provider    | { provider: mian }             | Did you mean main?   |
        | A price for one token     | { price: { input: 0.000003 } } | write 3.00           |

    Example: A model with an empty name is dropped
      When this policy is checked:
        """
        models: { '': { vision: true } }
        """
      Then only "" is dropped

  Rule: A million tokens cost nothing, or from $0.0001 to $1,000

    Scenario Outline: <price> is a price
      When this policy is checked:
        """
        models: { atlas: { price: { <price> } } }
        """
      Then the check finds nothing

      Examples:
        | price         |
        | input: 0      |
        | input: 0.0001 |
        | output: 1000  |

    Scenario Outline: <price> is a unit mistake
      When this policy is checked:
        """
        models: { atlas: { price: { <price> } } }
        """
      Then the check finds only "unit mistake"
      And only "atlas" is dropped

      Examples:
        | price                                             |
        | input: 0.00009                                    |
        | output: 1000.01                                   |
        | tiers: [{ above_tokens: 9000, cache_read: 3000 }] |

  Rule: A fault in a tier costs only that tier

    Scenario Outline: <fault>: only that tier is dropped
      When this policy is checked:
        """
        routing: { tiers: { default: atlas, plan: <tier> } }
        """
      Then the check finds only "<words>"
      And only "plan" is dropped
      And the "default" tier is rated "ok"

      Examples:
        | fault                  | tier                                                 | words            |
        | An unknown requirement | { model: sage, requires: { audio: true } }           | is not a setting |
        | A window of nothing    | { model: sage, requires: { min_context_tokens: 0 } } | above 0          |
        | A bad mode             | { model: sage, mode: loud }                          | active or shadow |
        | No model               | { fallbacks: [atlas] }                               | model is missing |
