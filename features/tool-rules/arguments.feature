@in-process
Feature: A tool's arguments must be plain data
  A rule and an operator judge the arguments as data. What data cannot show, they would not see.

  Rule: Arguments that could hide a difference are refused

    Scenario Outline: A tool call with <arguments> is <verdict>
      When the agent hands <arguments> to the tool "search"
      Then the tool call is <verdict>

      Examples:
        | arguments                 | verdict                        |
        | a date                    | allowed                        |
        | a big integer             | allowed                        |
        | an object with no class   | allowed                        |
        | a list with a blank in it | allowed                        |
        | 64 levels                 | allowed                        |
        | 65 levels                 | refused with "invalid_request" |
        | a function                | refused with "invalid_request" |
        | a symbol                  | refused with "invalid_request" |
        | a set                     | refused with "invalid_request" |

    Example: A grant for a blank does not cover infinity
      Given every plan has these guardrails:
        | required_confirmations | pay |
      And the agent uses the tool "pay" with "value: null"
      And an operator grants the request
      When the agent hands infinity to the tool "pay"
      Then the tool call waits for approval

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

    Example: A rule cannot read arguments that have no names
      When the agent hands a bare list to the tool "pay"
      Then the tool call is refused with "rule_error"

  Rule: Replay has only the arguments that the trail could keep exactly

    Scenario Outline: A call with <arguments> leaves <unjudged> to be judged
      Given the policy says:
        """
        tools: { audit_arguments: [value] }
        """
      And the agent hands <arguments> to the tool "note"
      And the policy is changed to say:
        """
        tools: { rules: [{ name: notes, tool: note, args: { value: string }, when: args.value != "", decision: deny }] }
        """
      When the traffic is replayed
      Then <changed> of 1 tool call would change

      Examples:
        | arguments               | unjudged   | changed |
        | a text of 4,082 letters | enough     | 1       |
        | a text of 4,083 letters | too little | 0       |
        | a bare list             | too little | 0       |
