@capability-routing @in-process
Feature: A model must speak the caller's API
  Holdpoint translates nothing between the OpenAI and Anthropic APIs.
  A call goes only to a model whose provider is known to speak the API that the call came in.

  Background:
    Given the provider "main" speaks the "openai" API
    And the provider "writer" speaks the "anthropic" API
    And these models:
      | model  | provider |
      | atlas  | main     |
      | sonata | writer   |
      | stray  |          |

  Rule: A model that is named outright must still be reachable

    Scenario Outline: A call to "<model>" in the "<api>" API is <verdict>
      When the agent asks "<model>" for this: 10 tokens in; the "<api>" API
      Then the call is <verdict>

      Examples:
        | model    | api    | verdict                           |
        | atlas    | openai | allowed                           |
        | sonata   | any    | allowed                           |
        | sonata   | openai | refused with "capability_blocked" |
        | stray    | any    | refused with "unknown_model"      |
        | unlisted | openai | refused with "unknown_model"      |

    Scenario Outline: The refusal of "<model>" in the "<api>" API gives the lines to add
      When the agent asks "<model>" for this: 10 tokens in; the "<api>" API
      Then the refusal mentions '<lines>'

      Examples:
        | model    | api       | lines                                               |
        | unlisted | anthropic | unlisted: { provider: writer, price:                |
        | unlisted | any       | is in neither the policy                            |
        | stray    | any       | stray: { provider: main }                           |
        | big one  | openai    | "big one": { provider: main, price: { input: DOLLARS |

  Rule: A tier passes over the models that the caller cannot reach

    Background:
      Given the task comes in the "openai" API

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

  Rule: A program's request is routed only if it can be read

    Example: A misspelt need does not pass for no need
      Given the policy's default model is "atlas"
      And the task has the need "visoin"
      When a task with no tier is routed
      Then it is blocked
      And the reason mentions "Did you mean vision?"

    Scenario Outline: A text of <tokens> tokens that looked longer is counted, and <outcome>
      Given these models:
        | model | window |
        | wren  | 8,000  |
      And the policy's default model is "wren"
      And the task's text has <tokens> tokens, and looked like 20,000
      When a task with no tier is routed
      Then it <outcome>

      Examples:
        | tokens | outcome                                     |
        | 8,000  | goes to "wren"                              |
        | 8,001  | is blocked for lack of "min_context_tokens" |
