@own-steps
Feature: Refunds
  The agent in agent.js runs for real, on the openai client. Only the model is scripted.

  Rule: The agent may look an order up by itself

    Example: A customer asks where an order is
      Given the model asks for the tool "find_order" with "order: 7"
      And the model then says "It was sent on Friday."
      When a customer writes "Where is order 7?"
      Then the tool call is allowed
      And the call is served by "atlas"
      And the agent's answer mentions "Friday"

  Rule: A person approves every refund

    Example: The refund waits
      Given the model wants to refund order 7
      When a customer writes "Order 7 came broken."
      Then the tool call waits for approval
      And nothing is refunded

    Example: The refund is made once it is approved
      Given the model wants to refund order 7
      And a customer writes "Order 7 came broken."
      And an operator grants the request
      When a customer writes "Order 7 came broken."
      Then order 7 is refunded once

  Rule: A request gets five calls to the model

    Example: The model never stops looking
      Given the model keeps asking for the tool "find_order" with "order: 7"
      When a customer writes "Where is order 7?"
      Then the call is refused with "step_limit"
      And the agent asked the model 5 times

  Rule: The model's prices and sizes are those of its provider

    Example: A thousand tokens in and out cost $0.018
      Given each reply of the model uses 1,000 tokens in and 1,000 out
      When a customer writes "Hello"
      Then the plan has spent $0.018

    Example: A request that is longer than the window is blocked
      Given the task is 128,001 tokens long
      When a task with no tier is routed
      Then it is blocked

    Example: A call with no output limit holds the price of the longest reply
      Given a plan that may spend $0.24
      When the agent starts a call to "atlas" with 0 tokens in and no output limit
      Then the plan holds $0.24
