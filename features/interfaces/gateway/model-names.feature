@interface
Feature: The names that clients give to models
  Coding agents name dated and background models outright, and cannot be told to name a tier.

  Background:
    Given a gateway in front of scripted providers
    And the policy says:
      """
      models:
        atlas: { provider: main, id: atlas-2026, aliases: ['atlas-*'], fallbacks: [mute, wren] }
        mute: { provider: spare, tool_calling: false }
        wren: { provider: spare, aliases: ['atlas-mini-*'] }
        atlas-pro: { provider: main }
      """

  Rule: An alias stands for its model, under the same rules

    Scenario Outline: "<name>" means <model>
      When the agent sends a chat request to "<name>"
      Then the reply comes from "<model>"

      Examples:
        | name            | model     |
        | atlas-0501      | atlas     |
        | atlas-mini-0501 | wren      |
        | atlas-pro       | atlas-pro |

    Example: An alias is no way around a model rule
      Given the policy says:
        """
        model_rules: [{ name: no_atlas, require: 'model.name != "atlas"' }]
        """
      When the agent sends a chat request to "atlas-0501"
      Then the request is refused with 403 "model_forbidden"

  Rule: A model that is named outright can have fallbacks, under the same rules

    Example: A named model's fallback takes the call, unless it is known to lack something
      Given "main" will reply with "status: 503"
      When the agent sends a chat request to "atlas-0501" with "tools: [{ type: function, function: { name: look } }]"
      Then the reply comes from "wren"
      And the plan has taken 1 step

    Example: A fallback is no way around a model rule
      Given the policy says:
        """
        model_rules: [{ name: main_only, require: 'model.provider == "main"' }]
        """
      And "main" will reply with "status: 503"
      When the agent sends a chat request to "atlas"
      Then the status is 503
      And "spare" got 0 requests

  Rule: A client can find out which names are known

    Example: The refusal of an unknown model gives the lines to add
      When the agent sends a chat request to "comet-5"
      Then the request is refused with 404 "unknown_model"
      And the reply contains "comet-5: { provider: main, price: { input: DOLLARS, output: DOLLARS } }"
      And the reply contains "aliases: [comet-5]"

    Scenario Outline: A client looks up "<name>"
      When the caller gets "/v1/models/<name>"
      Then the status is <status>
      And the reply contains "<words>"

      Examples:
        | name            | status | words         |
        | atlas-mini-0501 | 200    | wren          |
        | comet           | 404    | unknown_model |
