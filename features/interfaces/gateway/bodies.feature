@interface
Feature: Bodies pass unchanged
  Providers add fields every month, and a gateway that rebuilt bodies would lose them.
  What cannot be read with certainty cannot be metered, so it is refused.

  Background:
    Given a gateway in front of scripted providers
    And the policy says:
      """
      models:
        atlas: { provider: main, id: atlas-2026, price: { input: 10, output: 100 } }
        sonata: { provider: claude, id: sonata-2026, price: { input: 10, output: 100 } }
      """

  Rule: A request reaches the provider as it was written, but for the model's name

    Scenario Outline: Unknown fields, large integers and escapes at <path>
      When the caller posts to "<path>":
        """
        { "seed": 12345678901234567890, "top_p": 1.0, "new": { "model": "<model>", "é": "\u00e9" },
          "model": "<model>", <rest> }
        """
      Then the request to "<provider>" is exactly:
        """
        { "seed": 12345678901234567890, "top_p": 1.0, "new": { "model": "<model>", "é": "\u00e9" },
          "model": "<model>-2026", <rest> }
        """

      Examples:
        | path                 | model  | provider | rest                                                             |
        | /v1/chat/completions | atlas  | main     | "messages": [{ "role": "user", "content": "Hi" }]                |
        | /v1/responses        | atlas  | main     | "input": "Hi"                                                    |
        | /v1/embeddings       | atlas  | main     | "input": ["Hi"]                                                  |
        | /v1/messages         | sonata | claude   | "max_tokens": 9, "messages": [{ "role": "user", "content": "" }] |

    Example: Anthropic's own headers go with it
      Given requests have the header "anthropic-version" set to "2023-06-01"
      And requests have the header "anthropic-beta" set to "new-thing"
      When the agent sends a messages request to "sonata"
      Then the request to "claude" has:
        | headers.anthropic-version | "2023-06-01" |
        | headers.anthropic-beta    | "new-thing"  |

  Rule: A reply reaches the caller as it was written

    Example: Unknown fields and large integers
      Given "main" will reply, sending:
        """
        { "new": [12345678901234567890, 1.0], "choices": [], "usage": { "prompt_tokens": 1000, "completion_tokens": 0 } }
        """
      When the agent sends a chat request to "atlas"
      Then the reply is exactly:
        """
        { "new": [12345678901234567890, 1.0], "choices": [], "usage": { "prompt_tokens": 1000, "completion_tokens": 0 } }
        """
      And the plan has spent $0.01

  Rule: A request that cannot be metered with certainty is refused

    Scenario Outline: It has <fault>
      When the caller posts to "<path>":
        """
        <body>
        """
      Then the request is refused with 400 "invalid_request"
      And the providers got 0 requests

      Examples:
        | fault                    | path                 | body                                                                    |
        | broken JSON              | /v1/chat/completions | {"model": "atlas",                                                      |
        | broken JSON              | /v1/messages         | {"model": "sonata",                                                     |
        | no body                  | /v1/chat/completions |                                                                         |
        | a list for a body        | /v1/chat/completions | []                                                                      |
        | no model                 | /v1/chat/completions | {"messages": []}                                                        |
        | a number for a model     | /v1/chat/completions | {"model": 4, "messages": []}                                            |
        | two models               | /v1/chat/completions | {"model": "sonata", "messages": [], "model": "atlas"}                   |
        | two models, one escaped  | /v1/chat/completions | {"mod\u0065l": "sonata", "messages": [], "model": "atlas"}              |
        | two output limits        | /v1/chat/completions | {"model": "atlas", "messages": [], "max_tokens": 9999, "max_tokens": 1} |
        | an output limit in words | /v1/chat/completions | {"model": "atlas", "messages": [], "max_tokens": "9999"}                |
        | a negative output limit  | /v1/chat/completions | {"model": "atlas", "messages": [], "max_tokens": -1}                    |
        | half a choice            | /v1/chat/completions | {"model": "atlas", "messages": [], "n": 1.5}                            |
        | work in the background   | /v1/responses        | {"model": "atlas", "input": "Hi", "background": true}                   |
