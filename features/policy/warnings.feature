@files
Feature: The check warns of what is allowed but may not be meant
  A surprise in a policy should be caught in review, not by a customer.

  Rule: The author is warned when a tier runs a guarded model, since nobody will be asked

    Example: A tier's model above the cost guard gets a warning
      Given a policy file that reads:
        """
        models:
          atlas: { price: { input: 20 } }
          sage: { price: { input: 30 } }
        routing:
          tiers: { default: atlas, plan: sage }
        guards:
          cost: { input_above: 20 }
        """
      When the policy file is checked
      Then the policy file has one warning diagnostic, which says 'runs "sage" without asking for consent'

  Rule: The author is warned when media names a tier or a model that does not exist

    Example: A mistyped tier under media gets a warning
      Given a policy file that reads "{ routing: { tiers: { look: atlas } }, media: { describe_tier: lok } }"
      When the policy file is checked
      Then the policy file has one warning diagnostic, which says "Did you mean look?"

    Example: A mistyped model under media gets a warning
      Given a policy file that reads "{ models: { scribe: {} }, media: { transcribe_model: scrib } }"
      When the policy file is checked
      Then the policy file has one warning diagnostic, which says "Did you mean scribe?"

    Example: A listed model under media gets no warning
      Given a policy file that reads "{ models: { scribe: {} }, media: { transcribe_model: scribe } }"
      When the policy file is checked
      Then the policy file has no diagnostics
