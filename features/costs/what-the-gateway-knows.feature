@in-process
Feature: What the gateway learns from a request
  The gateway reads a request before it lets it through, and so can hold less, or must refuse more.
  Prices are for a million tokens.

  Background:
    Given these models:
      | model | window | longest output | input price | output price |
      | atlas | 50,000 | 8,000          | $10         | $100         |
      | wren  |        |                | $1          | $10          |

  Rule: A provider's count of the input lowers the hold, for the model that it was made for

    Scenario Outline: 10,000 tokens that were <counted> hold <held>
      When the gateway gets a call to "atlas" with this: 10,000 tokens in; up to 0 out; <counted>
      Then the plan holds <held>

      Examples:
        | counted                      | held  |
        | counted as 1,000 by "atlas"  | $0.01 |
        | counted as 1,000 by "wren"   | $0.10 |
        | counted as 20,000 by "atlas" | $0.10 |

    Example: An answer that breaks off is charged for no more input than there can have been
      Given the gateway gets a call to "atlas" with this: 10,000 tokens in; up to 100 out
      When the answer breaks off at once, with its input known to be at most 1,000 tokens
      Then the call is charged an estimated $0.01

  Rule: An output limit is never lowered below what the request needs to be valid

    Scenario Outline: With money for 2,000 tokens, a call that needs <least> is <verdict>
      Given a plan that may spend $0.20
      When the gateway gets a call to "atlas" with this: at least <least> out
      Then the call is <verdict>

      Examples:
        | least | verdict                         |
        | 2,000 | allowed                         |
        | 2,001 | refused with "budget_exhausted" |

  Rule: A tool that could make any number of images is refused under a cap on images

    Scenario Outline: Under <guardrail>, a call with the provider's image tool is <verdict>
      Given a plan "trip" with these guardrails:
        | <guardrail> | 100 |
      And the agent works on the plan "hotel", a child of "trip"
      When the gateway gets a call to "atlas" with this: the provider's image tool
      Then the call is <verdict>

      Examples:
        | guardrail       | verdict                 |
        | call_caps.image | refused with "call_cap" |
        | call_caps.chat  | allowed                 |
        | max_steps       | allowed                 |

  Rule: A search that may be free needs no price

    Example: Searches with no known fee are neither held nor charged
      Given a plan that may spend $1.00
      And the gateway gets a call to "atlas" with this: 1,000 tokens in; up to 100 out; searches that may be free
      When the provider reports this: 1,000 tokens in; 100 out
      Then the call is charged exactly $0.02

  Rule: A text that looks too long for a session's model is counted before it is refused

    Scenario Outline: In a session on "<model>", <request> is <verdict>
      Given a session on "<model>"
      When the gateway gets a call in the session with this: <request>
      Then the call is <verdict>

      Examples:
        | model | request                                         | verdict                          |
        | atlas | a text of 50,000 tokens that looked like 90,000 | allowed                          |
        | atlas | a text of 50,001 tokens that looked like 90,000 | refused with "context_too_large" |
        | atlas | 50,001 tokens in                                | refused with "context_too_large" |
        | atlas | 50,001 tokens in; embeddings                    | allowed                          |
        | wren  | 900,000 tokens in                               | allowed                          |

  Rule: The gateway reads a reply's tool calls whenever something could stop them

    Scenario Outline: Under "<policy>", a reply's tool calls are subject to <kind>
      Given the policy says:
        """
        <policy>
        """
      When the gateway gets a call to "atlas" with this: 10 tokens in
      Then the tool calls of its reply are subject to <kind>

      Examples:
        | policy                                                      | kind                  |
        | guardrails: { max_steps: 5 }                                | no rule               |
        | guardrails: { max_tool_calls: 5 }                           | rules that may refuse |
        | guardrails: { max_repeats: 5 }                              | rules that may refuse |
        | guardrails: { max_cycles: 5 }                               | rules that may refuse |
        | tools: { default: deny }                                    | rules that may refuse |
        | tools: { rules: [{ name: a, tool: pay, decision: allow }] } | rules that may refuse |
        | tools: { rules: [{ name: a, tool: pay, decision: ask }] }   | approval              |
        | guardrails: { required_confirmations: [pay] }               | approval              |

    Scenario Outline: A parent's <guardrail> makes a child's tool calls subject to <kind>
      Given a plan "trip" with these guardrails:
        | <guardrail> | <value> |
      And the agent works on the plan "hotel", a child of "trip"
      When the gateway gets a call to "atlas" with this: 10 tokens in
      Then the tool calls of its reply are subject to <kind>

      Examples:
        | guardrail              | value | kind                  |
        | max_tool_calls         | 5     | rules that may refuse |
        | required_confirmations | pay   | approval              |
