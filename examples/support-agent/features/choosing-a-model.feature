Feature: Choosing a model for a ticket
  Most tickets are simple, and should not be answered at the price of the hard ones.

  Rule: A ticket goes to the cheapest model that can handle it

    Example: A plain question
      When a task with no tier is routed
      Then it goes to "wren"

    Example: A question with a screenshot
      Given the task includes an image
      When a task with no tier is routed
      Then it goes to "atlas"

    Example: A thread too long for either
      Given the task is 150,000 tokens long
      When a task with no tier is routed
      Then it is blocked for lack of "min_context_tokens"

  Rule: Refunds go to a model that can use the order system

    Example: An ordinary refund
      When a "refunds" task is routed
      Then it goes to "atlas"

    Example: A very long dispute passes over "archivist", which cannot use tools
      Given the task is 150,000 tokens long
      When a "refunds" task is routed
      Then it goes to "sage"

  Rule: No ticket goes to a model that cannot take it

    Example: A ticket that needs tools passes over "wren"
      Given the task uses tools
      When a task with no tier is routed
      Then it goes to "atlas"

    Example: A ticket one token too long for "wren" goes to "atlas"
      Given the task is 16,001 tokens long
      When a task with no tier is routed
      Then it goes to "atlas"

    Example: A very long dispute with a screenshot is blocked
      Given the task includes an image
      And the task is 150,000 tokens long
      When a "refunds" task is routed
      Then it is blocked

    Example: A dispute one token too long for "sage" is blocked
      Given the task is 200,001 tokens long
      When a "refunds" task is routed
      Then it is blocked
