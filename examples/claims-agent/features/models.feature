Feature: Which models see a claim
  A claim is full of personal data, and customers were promised where it goes.

  Rule: The data of EU customers stays in the EU

    Example: EU work goes to the EU model
      When an "eu" task is routed
      Then it goes to "euro"

    Example: EU work with a photo is blocked, since the EU model cannot see
      Given the task includes an image
      When an "eu" task is routed
      Then it is blocked

    Example: An EU file that is too long for the EU model is blocked
      Given the task is 40,000 tokens long
      When an "eu" task is routed
      Then it is blocked

    Example: The agent cannot name another model for an EU customer
      Given the label "region" is "eu"
      When the agent calls the model "quick"
      Then the model is forbidden by "eu_data_stays_in_eu"
      And no provider was called

    Example: A customer elsewhere may be served by any model
      Given the label "region" is "us"
      When the agent calls the model "quick"
      Then the call is allowed

  Rule: No vendor trains on claims

    Example: A user cannot consent to a model that trains on data
      Given a session on "quick"
      When the user picks "freebie" and confirms
      Then the model is forbidden by "never_train"
      And the session is on "quick"

  Rule: An expensive model needs the user's consent

    Example: Picking the premium model asks first
      Given a session on "quick"
      When the user picks "premium"
      Then the user is asked to confirm
