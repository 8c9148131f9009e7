Feature: The check warns of what is allowed but may not be meant
  A surprise in a policy should be caught in review, not by a customer.

  Rule: The author is warned when a tier runs a guarded model, since nobody will be asked

    Example: A tier's model above the cost guard gets a warning
      When this policy is checked:
        """
        models:
          atlas: { price: { input: 20 } }
          sage: { price: { input: 30 } }
        routing:
          tiers: { default: atlas, plan: sage }
        guards:
          cost: { input_above: 20 }
        """
      Then the check finds only 'runs "sage" without asking for consent'
      And the check passes

  Rule: The author is warned when media names a tier or a model that does not exist

    Example: A mistyped tier under media gets a warning
      When this policy is checked:
        """
        { routing: { tiers: { look: atlas } }, media: { describe_tier: lok } }
        """
      Then the check finds only "Did you mean look?"
      And the check passes

    Example: A mistyped model under media gets a warning
      When this policy is checked:
        """
        { models: { scribe: {} }, media: { transcribe_model: scrib } }
        """
      Then the check finds only "Did you mean scribe?"
      And the check passes

    Example: A listed model under media gets no warning
      When this policy is checked:
        """
        { models: { scribe: {} }, media: { transcribe_model: scribe } }
        """
      Then the check finds nothing
