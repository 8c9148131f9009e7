Feature: Tool rules read values inside a list or a map
  Nothing declares their types, so a value is read as the kind of thing that the rule compares it with.
  Quotes around a number must not take a call past a rule.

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
