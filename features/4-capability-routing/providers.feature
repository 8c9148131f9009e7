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
