@guarded-model-switches
Feature: Guarded model switches
  One careless pick can move a session to a model that costs ten times as much, or that trains on
  its data. Such a pick needs the user's consent before anything changes.

  Background:
    Given the policy says:
      """
      providers:
        bazaar: { api: openai, base_url: "https://bazaar.example/v1" }
      models:
        atlas: { context_tokens: 200000, price: { input: 3, output: 15 } }
        wren: { context_tokens: 8000, price: { input: 1, output: 2 } }
        sage: { price: { input: 30, output: 150 } }
        sage-contributor: { price: { input: 30, output: 150 } }
        wren-contributor: {}
        gossip: { trains_on_data: true }
        haggle: { provider: bazaar }
      guards:
        cost: { input_above: 20, output_above: 100 }
        data_policy: { model_patterns: ["*-contributor"], label: CONTRIBUTOR TIER }
        custom:
          - { name: resellers, when: 'pick.provider == "bazaar"', message: Bazaar is outside our contract. }
      """
    And a session on "atlas"

  Rule: A model priced above the threshold needs consent

    Example: A cheap model is switched to at once
      When the user picks "wren"
      Then the user is not asked to confirm
      And the session is on "wren"

    Example: An expensive one leaves the session untouched
      When the user picks "sage"
      Then the user is asked to confirm
      And the question mentions "$30.00 per million input tokens"
      And the session is on "atlas"
      And no switch is pending

    Example: With consent it is switched to
      Given the user picks "sage"
      When the user confirms
      Then the session is on "sage"

    Scenario Outline: A price <case> needs none
      Given the policy says:
        """
        models: { edge: <model> }
        """
      When the user picks "edge"
      Then the session is on "edge"

      Examples:
        | case                     | model                                 |
        | exactly at the threshold | { price: { input: 20, output: 100 } } |
        | that is not known        | { vision: true }                      |

    Example: The output price alone is a cent too high
      Given the policy says:
        """
        models: { edge: { price: { input: 20, output: 100.01 } } }
        """
      When the user picks "edge"
      Then the user is asked to confirm
      And the session is on "atlas"

  Rule: A model that may train on the data needs consent

    Scenario Outline: It <case>
      When the user picks "<model>"
      Then the user is asked to confirm
      And the question mentions "CONTRIBUTOR TIER"
      And the question mentions "may train on the data"
      And the session is on "atlas"

      Examples:
        | case              | model            |
        | is marked so      | gossip           |
        | matches a pattern | wren-contributor |

    Example: Another name for it does not hide it
      Given the policy says:
        """
        models: { bargain: { id: wren-contributor } }
        """
      When the user picks "bargain"
      Then the user is asked to confirm
      And the session is on "atlas"

  Rule: A custom guard sees the provider of the pick, or else the model's own

    Scenario Outline: "<pick>" is on Bazaar
      When the user picks "<pick>"
      Then the question mentions "Bazaar is outside our contract."

      Examples:
        | pick                   |
        | wren --provider bazaar |
        | haggle                 |
        | haggle --provider=     |

    Example: The model has no provider at all
      When the user picks "wren"
      Then the user is not asked to confirm

    Example: The pick names another provider
      When the user picks "haggle --provider direct"
      Then the session is on "haggle"

    Scenario Outline: A guard for models with no provider <outcome>
      Given the policy says:
        """
        guards: { custom: [{ name: strays, when: pick.provider == null }] }
        """
      When the user picks "<model>"
      Then the user <is asked> to confirm

      Examples:
        | outcome                 | model  | is asked     |
        | stops one that has none | wren   | is asked     |
        | passes one on Bazaar    | haggle | is not asked |

    Example: The guard is written in code
      Given a guard in code that warns "Legal has not seen this one." about "wren"
      When the user picks "wren"
      Then the question mentions "Legal has not seen this one."

  Rule: Opening a session on a guarded model gives no consent

    Example: The user is told so
      Given a session on "sage"
      Then the notice mentions "confirm it before the first call"

  Rule: Several warnings make one question

    Example: Expensive, training on the data, and from a reseller
      When the user picks "sage-contributor --provider bazaar"
      Then the question mentions "Cost"
      And the question mentions "Data policy"
      And the question mentions "resellers"

  Rule: A pick that cannot work is refused, and the old model stays

    Scenario Outline: The pick <case>
      When the user picks "<pick>"
      Then the pick is refused with "<code>"
      And the refusal mentions "<cause>"
      And the session is on "atlas"

      Examples:
        | case                 | pick              | code            | cause              |
        | is empty             |                   | invalid_request | names no model     |
        | has only a provider  | --provider bazaar | invalid_request | names no model     |
        | has an unknown flag  | wren --turbo      | invalid_request | --turbo            |
        | breaks off           | wren --provider   | invalid_request | no name after it   |
        | names no known model | wrem              | unknown_model   | Did you mean wren? |

    Example: The history just fits the new window
      Given a session on "atlas" with 8,000 tokens of history
      When the user picks "wren"
      Then the session is on "wren"

    Example: The history is too long for it
      Given a session on "atlas" with 8,001 tokens of history
      When the user picks "wren"
      Then the pick is refused with "context_too_large"
      And the refusal mentions 'is 8001 tokens, and the window of "wren" is 8000'
      And the session is on "atlas"
