Feature: How a rule may name its tools
  One rule often covers a family of tools, whose names share a part.

  Rule: A star in a name stands for any text, and the rest must be there in order

    Scenario Outline: A rule for "<pattern>" leaves "<tool>" <outcome>
      Given the policy says:
        """
        tools: { default: allow, rules: [{ name: starred, tool: '<pattern>', decision: deny }] }
        """
      When the agent uses the tool "<tool>"
      Then the tool call is <outcome>

      Examples:
        | pattern      | tool         | outcome |
        | drop_*_*_all | drop_a_b_all | denied  |
        | drop_*_*_all | drop_a_all   | allowed |
        | *drop*       | drop_all     | denied  |
        | *drop*drop*  | drop_all     | allowed |
        | drop*drop    | drop         | allowed |
        | drop*        | drop         | denied  |
        | drop*        | undrop       | allowed |
        | *drop        | dropped      | allowed |
