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
