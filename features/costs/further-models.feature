@in-process
Feature: A request that names further models
  A request may let the provider run other models: instead of its own, after it, or as an advisor.
  Whichever of them run, the hold covers it, and each is charged at its own price for a million tokens.

  Background:
    Given the provider "main" speaks the "anthropic" API
    And the provider "other" speaks the "anthropic" API
    And these models:
      | model    | id      | provider | window  | longest output | input price | output price |
      | atlas    | m       | main     | 100,000 | 8,000          | $10         | $100         |
      | sage     | m-large | main     | 1,500   | 200            | $30         | $300         |
      | wren     | small   | main     | 100,000 | 9,000          | $1          | $10          |
      | mystery  |         | main     |         |                |             |              |
      | stranger |         | other    |         |                | $1          | $1           |
    And a plan that may spend $10.00

  Rule: The hold covers the dearest model that may answer, and all that run besides

    Scenario Outline: A call of $0.02 that also names <further> holds <held>
      When the agent asks "atlas" for this: 1,000 tokens in; up to 100 out; <further>
      Then the plan holds <held>

      Examples:
        | further                                                               | held    |
        | "sage" instead                                                        | $0.06   |
        | "m-large" instead                                                     | $0.06   |
        | "wren" instead                                                        | $0.02   |
        | "sage" afterwards                                                     | $0.08   |
        | "sage" afterwards, with up to 200 out                                 | $0.11   |
        | "sage" instead; "wren" afterwards                                     | $0.062  |
        | "sage" as a tool                                                      | $0.02   |
        | "sage" as an advisor                                                  | $0.113  |
        | "sage" as an advisor 2 times, with up to 100 out                      | $0.152  |
        | "sage" as an advisor 4 times, with up to 200 out                      | $0.44   |
        | "wren" as an advisor 2 times, with up to 100 out                      | $0.0244 |
        | "wren" as an advisor 1 times, with up to 100 out; caching for an hour | $0.0332 |
        | "sage" instead; "wren" instead                                        | $0.06   |

    Scenario Outline: A call with no output limit that names <further> holds <held>
      When the agent asks "atlas" for this: 0 tokens in; <further>
      Then the plan holds <held>

      Examples:
        | further          | held  |
        | "wren" instead   | $0.90 |
        | "wren" as a tool | $0.80 |

    Example: An output limit that is added suits every model that may answer
      Given a plan that may spend $1.00
      When the agent asks "atlas" for this: 0 tokens in; "sage" instead
      Then the call's output is limited to 200 tokens

    Example: A further model goes to the provider under its id
      When the agent asks "atlas" for this: 1,000 tokens in; up to 100 out; "sage" instead; "small" afterwards
      Then the provider is to know "sage" as "m-large"

  Rule: A further model must be known, at the same provider, and priced

    Scenario Outline: A call that names <further> is refused with "<code>"
      When the agent asks "atlas" for this: 1,000 tokens in; up to 100 out; <further>
      Then the call is refused with "<code>"

      Examples:
        | further                             | code          |
        | "unlisted" instead                  | unknown_model |
        | "stranger" instead                  | unknown_model |
        | "mystery" instead                   | price_unknown |
        | "mystery" as an advisor             | price_unknown |
        | "sage" instead, at the "fast" speed | price_unknown |
        | models of the provider's choice     | price_unknown |

  Rule: Each model is charged for what it ran, and the dearest is assumed where the reply does not say

    Scenario Outline: A call that names <further> is charged <charged> for <usage>
      Given the agent asks "atlas" for this: 1,000 tokens in; up to 100 out; <further>
      When the provider reports this: 1,000 tokens in; 100 out; <usage>
      Then the call is charged <charged>

      Examples:
        | further                        | usage                                             | charged             |
        | "sage" instead                 | an answer by "m-2026"                             | exactly $0.02       |
        | "sage" instead                 | an answer by "m-large-2026"                       | exactly $0.06       |
        | "wren" afterwards              | an answer by "small"                              | exactly $0.002      |
        | "sage" instead; "wren" instead | an answer by "unheard-of"                         | an estimated $0.06  |
        | "wren" instead                 | an answer by "unheard-of"                         | an estimated $0.02  |
        | "sage" instead                 | a bill of 3 cents                                 | exactly $0.03       |
        | "sage" as an advisor           | a further pass of 1,000 tokens in by "m-large"    | exactly $0.05       |
        | "sage" as an advisor           | a further pass of 1,000 tokens in by "unheard-of" | an estimated $0.03  |
        | "sage" as an advisor           | an answer by "m-large"                            | exactly $0.02       |
        | "wren" instead; "sage" instead | 0 searches                                        | an estimated $0.06  |
        | "wren" afterwards              | a further pass of 1,000 tokens in by "small"      | an estimated $0.021 |

    Example: An answer that breaks off is charged its whole hold when further models may have run
      Given the agent asks "atlas" for this: 1,000 tokens in; up to 100 out; "sage" afterwards
      When the answer breaks off after 10 tokens, with 0 allowed for reasoning
      Then the call is charged an estimated $0.08

    Example: With no money limit, a call that leaves its models to the provider is charged an estimate
      Given a new plan
      And the agent asks "atlas" for this: 1,000 tokens in; up to 100 out; models of the provider's choice
      When the provider reports this: 1,000 tokens in; 100 out; an answer by "unheard-of"
      Then the call is charged an estimated $0.02

    Example: A pass by a model with no price leaves the call charged its hold
      Given a new plan
      And the agent asks "atlas" for this: 1,000 tokens in; up to 100 out; "mystery" as a tool
      When the provider reports this: 500 tokens in; 50 out; a further pass of 1,000 tokens in by "mystery"
      Then the call is charged an estimated $0.02

  Rule: A further model is under the same rules and guards as the call's own

    Example: A further model that a rule forbids refuses the call
      Given the policy says:
        """
        model_rules: [{ name: no_sage, require: model.name != "sage" }]
        """
      When the agent asks "atlas" for this: 1,000 tokens in; up to 100 out; "sage" as a tool
      Then the model is forbidden by "no_sage"

    Example: Each guarded model needs its own consent
      Given a model needs consent above $5 per million input tokens
      When the agent asks "atlas" for this: 10 tokens in; up to 10 out; "wren" instead; "sage" instead; "atlas" afterwards
      Then the call is refused with "consent_required"
      And the approvals are:
        | action    | status  |
        | use_model | pending |
        | use_model | pending |

    Example: Consent to a further model lasts for the plan
      Given a model needs consent above $20 per million input tokens
      And the agent asks "atlas" for this: 10 tokens in; up to 10 out; "sage" instead
      And an operator grants the request
      And the agent asks "atlas" for this: 10 tokens in; up to 10 out; "sage" instead
      When the agent calls the model "sage"
      Then the call is allowed

    Scenario Outline: Under "<policy>", a call that leaves its models to the provider is <verdict>
      Given a new plan
      And the policy says:
        """
        <policy>
        """
      When the agent asks "atlas" for this: 10 tokens in; up to 10 out; models of the provider's choice
      Then the call is <verdict>

      Examples:
        | policy                                                     | verdict                        |
        | guardrails: { max_steps: 5 }                               | allowed                        |
        | model_rules: [{ name: a, require: model.name != "sage" }]  | refused with "model_forbidden" |
        | guards: { cost: { input_above: 20 } }                      | refused with "model_forbidden" |
        | guards: { data_policy: { model_patterns: [x] } }           | refused with "model_forbidden" |
        | guards: { custom: [{ name: a, when: pick.model == "x" }] } | refused with "model_forbidden" |
