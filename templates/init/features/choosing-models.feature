Feature: Choosing models
  Larger models cost more, so they are for the work that needs them, and nobody gets one by surprise.

  Rule: Only planning goes to the larger model

    Example: Planning
      When a "plan" task is routed
      Then it goes to "sage"

    Example: Everyday work
      When a "default" task is routed
      Then it goes to "atlas"

  Rule: Switching to an expensive model needs consent

    Example: The user is asked, and nothing changes until they agree
      Given a session on "atlas"
      When the user picks "titan"
      Then the user is asked to confirm
      And the session is on "atlas"

    Example: A model within the usual prices needs none
      Given a session on "atlas"
      When the user picks "sage"
      Then the session is on "sage"
