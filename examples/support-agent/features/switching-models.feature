Feature: Support staff switching models
  Staff may change the model in a chat, but not drift into a large bill or a privacy breach.

  Background:
    Given a session on "wren"

  Rule: An expensive model needs a deliberate yes

    Example: An everyday model
      When the user picks "atlas"
      Then the session is on "atlas"

    Example: The premium model
      When the user picks "sage"
      Then the user is asked to confirm
      And the session is on "wren"

  Rule: Customers' words are not used for training without a deliberate yes

    Example: The free contributor model
      When the user picks "atlas-contributor"
      Then the user is asked to confirm
      And the question mentions "may train on the data"
