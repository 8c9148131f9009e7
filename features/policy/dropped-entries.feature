@files
Feature: Bad models and tiers are dropped alone
  One slip in a long list of models should not stop every agent.
  The check still calls it an error, and the rest of the policy serves.

  Rule: A fault in a model costs only that model

    Scenario Outline: <fault>: only that model is dropped
      Given a policy file that reads:
        """
        providers:
          main: { api: openai }
        models:
          atlas: { provider: main }
          sage: <entry>
        """
      When the policy file is checked
      Then the policy file has one error diagnostic, which says "<words>"
      And the policy file loses only the model "sage"
      And the checked policy knows the model "atlas"

      Examples:
        | fault                     | entry                          | words                |
        | A flag that is not a flag | { vision: sometimes }          | true or false        |
        | A negative window         | { context_tokens: -1 }         | at least 0           |
        | Not a mapping             | large                          | must be a mapping    |
        | An unknown key            | { visoin: true }               | Did you mean vision? |
        | An undeclared provider    | { provider: mian }             | Did you mean main?   |
        | A price for one token     | { price: { input: 0.000003 } } | write 3.00           |

    Example: A model with an empty name is dropped
      Given a policy file that reads "models: { '': { vision: true } }"
      When the policy file is checked
      Then the policy file loses only the model ""

    Example: A catalog does not stand in for a dropped model
      Given a catalog file "prices.json" that reads '{ "sage": { "mode": "chat" } }'
      And a policy file that reads "{ catalogs: [prices.json], models: { sage: { trains_on_data: surely } } }"
      When the policy file is checked
      Then the checked policy does not know the model "sage"

  Rule: A million tokens cost nothing, or from $0.0001 to $1,000

    Scenario Outline: <key> at <typed> is a price
      Given a policy file that reads "models: { atlas: { price: { <key>: <typed> } } }"
      When the policy file is checked
      Then the checked model "atlas" has:
        | price.<key> | <price> |

      Examples:
        | key              | typed   | price    |
        | input            | 0       | $0.00    |
        | input            | 0.0001  | $0.0001  |
        | output           | 1000    | $1000.00 |
        | cache_write_1h   | '7.50'  | $7.50    |
        | per_image        | 0.00002 | $0.00002 |
        | per_audio_minute | 1500    | $1500.00 |

    Scenario Outline: <price> is a unit mistake
      Given a policy file that reads "models: { atlas: { price: { <price> } } }"
      When the policy file is checked
      Then the policy file has one error diagnostic, which says "unit mistake"
      And the policy file loses only the model "atlas"

      Examples:
        | price                                             |
        | input: 0.00009                                    |
        | output: 1000.01                                   |
        | tiers: [{ above_tokens: 9000, cache_read: 3000 }] |

  Rule: A fault in a tier costs only that tier

    Scenario Outline: <fault>: only that tier is dropped
      Given a policy file that reads "routing: { tiers: { default: atlas, plan: <tier> } }"
      When the policy file is checked
      Then the policy file has one error diagnostic, which says "<words>"
      And the policy file loses only the tier "plan"
      And the checked tier "default" is ok

      Examples:
        | fault                  | tier                                                 | words            |
        | An unknown requirement | { model: sage, requires: { audio: true } }           | is not a setting |
        | A window of nothing    | { model: sage, requires: { min_context_tokens: 0 } } | above 0          |
        | A bad mode             | { model: sage, mode: loud }                          | active or shadow |
        | No model               | { fallbacks: [atlas] }                               | model is missing |

    Example: A shadow tier that is dropped for naming no model still blocks nothing
      Given a policy file that reads "routing: { default_model: atlas, tiers: { plan: { mode: shadow } } }"
      When the policy file is checked
      Then the policy file loses only the tier "plan"
      And a "plan" task would still go to "atlas"
