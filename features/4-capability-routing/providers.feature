@capability-routing
Feature: A model must speak the caller's API
  Holdpoint translates nothing between the OpenAI and Anthropic APIs.
  A call goes only to a model whose provider is known to speak the API that the call came in.

  Background:
    Given an empty policy
    And the provider "main" speaks the "openai" API
    And the provider "writer" speaks the "anthropic" API
    And these models:
      | model  | provider |
      | atlas  | main     |
      | sonata | writer   |
      | stray  |          |

  Rule: A model that is named outright must still be reachable

    Scenario Outline: A call to "<model>" in the "<api>" API is <verdict>
      Given the task needs:
        | api | <api> |
      When the agent calls the model "<model>"
      Then the call is <verdict>

      Examples:
        | model    | api    | verdict                           |
        | atlas    | openai | allowed                           |
        | sonata   | any    | allowed                           |
        | sonata   | openai | refused with "capability_blocked" |
        | stray    | any    | refused with "unknown_model"      |
        | unlisted | openai | refused with "unknown_model"      |

    Scenario Outline: The refusal of "<model>" in the "<api>" API gives the lines to add
      Given the task needs:
        | api | <api> |
      When the agent calls the model "<model>"
      Then the refusal mentions '<lines>'

      Examples:
        | model    | api       | lines                                               |
        | unlisted | anthropic | unlisted: { provider: writer, price:                |
        | unlisted | any       | is in neither the policy                            |
        | stray    | any       | stray: { provider: main }                           |
        | big one  | openai    | "big one": { provider: main, price: { input: DOLLARS |

  Rule: A tier passes over the models that the caller cannot reach

    Background:
      Given the task needs:
        | api | openai |

    Example: A fallback takes the work of a tier whose model speaks another API
      Given these tiers:
        | tier | model  | fallbacks    |
        | talk | sonata | stray, atlas |
      When a "talk" task is routed
      Then it goes to "atlas"

    Scenario Outline: A tier on "<model>" is blocked for a shortfall that is <known>
      Given the "talk" tier uses "<model>"
      When a "talk" task is routed
      Then it is blocked for lack of "api"
      And the shortfall is <known>

      Examples:
        | model  | known   |
        | sonata | known   |
        | stray  | unknown |

  Rule: A task is routed only if it can be read

    @in-process
    Example: A misspelt need does not pass for no need
      Given the policy's default model is "atlas"
      And the task needs:
        | visoin | true |
      When a task with no tier is routed
      Then it is blocked
      And the reason mentions "Did you mean vision?"
