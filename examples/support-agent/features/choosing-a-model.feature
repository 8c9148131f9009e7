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
