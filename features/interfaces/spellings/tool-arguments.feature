Feature: How a tool's arguments may be written
  A model may put quotes around a number, or send a list where a rule expects a text.
  That must not take a call past a rule. Values inside a list or a map have no declared type.

  Rule: A rule reads an argument only as the type that it declares

    Background:
      Given the policy says:
        """
        tools:
          rules:
            - { name: lists, tool: mail, args: { to: list }, when: size(args.to) > 2, decision: deny }
            - { name: maps, tool: order, args: { item: map }, when: size(args.item) > 2, decision: deny }
            - { name: amounts, tool: pay, args: { amount: { type: double, default: 0 } }, when: args.amount > 100, decision: deny }
            - { name: notes, tool: note, args: { text: string }, when: args.text == "stop", decision: deny }
        """

    Scenario Outline: "<tool>" with "<arguments>" is <verdict>
      When the agent uses the tool "<tool>" with "<arguments>"
      Then the tool call is <verdict>

      Examples:
        | tool  | arguments                      | verdict                   |
        | mail  | to: al                         | refused with "rule_error" |
        | order | item: [a]                      | refused with "rule_error" |
        | pay   | amount: null                   | allowed                   |
        | pay   | amount: ' 0099.500 '           | allowed                   |
        | pay   | amount: '1.25e1'               | allowed                   |
        | pay   | amount: '1.25e-10'             | allowed                   |
        | pay   | amount: '125e-12'              | allowed                   |
        | pay   | amount: 5, Amount: 500         | refused with "rule_error" |
        | note  | text: '1.00000000000000000001' | allowed                   |

  Rule: A nested value is read as the kind that it is compared with, or else the call is refused

    Scenario Outline: With <condition>, the order <order> <outcome>
      Given the policy says:
        """
        tools:
          rules:
            - name: orders
              tool: place
              args: { order: map }
              when: <condition>
              decision: deny
        """
      When the agent uses the tool "place" with "order: <order>"
      Then the tool call <outcome>

      Examples:
        | condition                               | order                         | outcome                      |
        | args.order.id == 42                     | { id: '42' }                  | is denied                    |
        | args.order.id == 42                     | { id: 42.5 }                  | is allowed                   |
        | args.order.id == 42                     | { id: [42] }                  | is refused with "rule_error" |
        | args.order.id == 42                     | { id: null }                  | is allowed                   |
        | args.order.id == "42"                   | { id: 42 }                    | is denied                    |
        | args.order.id == 1234567890123456789    | { id: 1234567890123456789 }   | is denied                    |
        | args.order.id == 1234567890123456789    | { id: 1234567890123456700 }   | is allowed                   |
        | args.order.id in [-7, 42]               | { id: '-7' }                  | is denied                    |
        | 42 in args.order.ids                    | { ids: [1, '42'] }            | is denied                    |
        | args.order.rush == true                 | { rush: 'true' }              | is denied                    |
        | args.order.items.exists(i, i.sum > 100) | { items: [{ sum: '150.5' }] } | is denied                    |
        | double(args.order.sum) > 100.0          | { sum: NaN }                  | is refused with "rule_error" |
        | ("rush" in args.order) == true          | { rush: 1 }                   | is denied                    |

  Rule: Arguments are the same only if all their parts are

    Scenario Outline: After a grant for a list of two, the arguments "<arguments>" <verdict>
      Given a plan with these guardrails:
        | required_confirmations | pay |
      And the agent uses the tool "pay" with "to: [1, 2], note: { a: null, b: true }"
      And an operator grants the request
      When the agent uses the tool "pay" with "<arguments>"
      Then the tool call <outcome>

      Examples:
        | arguments                              | verdict | outcome            |
        | note: { b: true, a: null }, to: [1, 2] | pass    | is allowed         |
        | to: [2, 1], note: { a: null, b: true } | wait    | waits for approval |
        | to: [12], note: { a: null, b: true }   | wait    | waits for approval |

  Rule: A step may write a number as people do

    Example: A comma between thousands does not cut an amount short
      Given a plan with these guardrails:
        | required_confirmations | refund |
      When the agent uses the tool "refund" with "amount: 10,000, note: 'room: 1,200, east'"
      Then the approvals are:
        | arguments                              |
        | amount: 10000, note: room: 1,200, east |
