@interface
Feature: Counting and compacting a history

  Background:
    Given a gateway in front of scripted providers
    And the policy says:
      """
      models:
        atlas: { provider: main, id: atlas-2026, price: { input: 10, output: 100 } }
        sonata: { provider: claude, price: { input: 10, output: 100 } }
      """

  Rule: A count is free, and shows the prompt only to a provider that could be called with it

    Background:
      Given the policy says:
        """
        providers: { main: { count_tokens: true }, claude: { count_tokens: true } }
        """

    Scenario Outline: The provider counts at <path>
      Given a plan that may spend $1.00
      When the caller posts to "<path>":
        """
        {"model": "<model>", "<field>": []}
        """
      Then the reply contains ":1000"
      And the request to "<provider>" has:
        | path | "<path>" |
      And the request to "<provider>" is exactly:
        """
        {"model": "<id>", "<field>": []}
        """
      And the plan has taken 0 steps
      And the plan has spent $0.00

      Examples:
        | path                       | model  | id         | field    | provider |
        | /v1/messages/count_tokens  | sonata | sonata     | messages | claude   |
        | /v1/responses/input_tokens | atlas  | atlas-2026 | input    | main     |

    Scenario Outline: The gateway answers by itself when <reason>
      Given the policy says:
        """
        <policy>
        """
      When the caller posts to "/v1/responses/input_tokens":
        """
        {"model": "atlas", "input": "Hello there"}
        """
      Then the status is <status>
      And the reply contains "<words>"
      And the providers got 0 requests
      And the approvals are:
        | status |

      Examples:
        | reason                    | policy                                         | status | words           |
        | the provider cannot count | providers: { main: { count_tokens: false } }   | 200    | input_tokens    |
        | the model needs consent   | guards: { cost: { input_above: 1 } }           | 200    | input_tokens    |
        | a model rule forbids it   | model_rules: [{ name: never, require: false }] | 403    | model_forbidden |

  Rule: Compacting is a call like any other, but takes no output limit

    Example: It is charged, and the tool calls of the history are not judged again
      Given the policy says:
        """
        tools: { default: deny }
        """
      And "main" will reply with "tools: [{ name: look, arguments: { at: it } }]"
      When the caller posts to "/v1/responses/compact":
        """
        {"model": "atlas", "input": []}
        """
      Then the request to "main" has:
        | path | "/v1/responses/compact" |
      And the plan has spent $0.02
      And the status is 200

    Example: It is refused when its longest reply cannot be paid
      Given a plan that may spend $1.00
      When the caller posts to "/v1/responses/compact":
        """
        {"model": "atlas", "input": []}
        """
      Then the request is refused with 402 "budget_exhausted"
