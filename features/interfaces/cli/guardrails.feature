@interface
Feature: holdpoint cost, approval and audit
  Operators answer an agent's requests and check its history from a terminal or a script.

  Background:
    Given a file "holdpoint.yaml" with:
      """
      models: { atlas: { price: { input: 3, output: 15, cache_read: 0.30 } }, mystery: {} }
      guardrails: { required_confirmations: [pay] }
      """

  Rule: A usage object, or the reply that holds it, is priced as a decimal string

    Background:
      Given a file "reply.json" with:
        """
        { "id": "r1", "usage": { "prompt_tokens": 10000, "completion_tokens": 0, "prompt_tokens_details": { "cached_tokens": 9000 } } }
        """

    Example: A whole reply
      When I run "holdpoint cost --model atlas --usage reply.json --json"
      Then the JSON output is:
        """
        { "cost": "0.0057" }
        """
      And nothing exists at ".holdpoint"

    Example: A model with no price
      When I run "holdpoint cost --model mystery --usage reply.json --json"
      Then the exit status is 1
      And the JSON error is "price_unknown", mentioning "models.mystery.price"

    Example: A count below zero
      Given a file "usage.yaml" with "{ input_tokens: -5 }"
      When I run "holdpoint cost --model atlas --usage usage.yaml --json"
      Then the exit status is 2
      And the JSON error is "invalid_request", mentioning "input_tokens"

  Rule: An operator sees what is waiting, and answers it

    Background:
      Given the policy in this folder is in force
      And the agent uses the tool "pay" with 'note: "\u001b[2J ten euros\u200b"'

    Example: The list shows the arguments as text
      When I run "holdpoint approval list --status pending"
      Then standard output contains "ten euros\u200b"
      And the terminal gets no control characters

    Scenario Outline: <command>
      When I run "holdpoint approval <command> <approval> --json"
      Then the JSON output has:
        | 0.action     | "pay"      |
        | 0.status     | "<status>" |
        | 0.decided_by | "cli"      |

      Examples:
        | command | status  |
        | grant   | granted |
        | deny    | denied  |

    Example: An id that does not exist
      When I run "holdpoint approval grant apr_1 --json"
      Then the exit status is 1
      And the JSON error is "not_found", mentioning "approval list"

  Rule: The audit chain is exported and verified

    Background:
      Given the policy in this folder is in force
      And the agent uses the tool "pay" with "note: ten euros"

    Example: Export
      When I run "holdpoint audit export"
      Then standard output contains "confirmation_required"
      And standard output does not contain "ten euros"

    Example: A head that the chain does not hold
      When I run "holdpoint audit verify --plan first-plan --head aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"
      Then the exit status is 1
      And standard output contains "rewritten or cut"
