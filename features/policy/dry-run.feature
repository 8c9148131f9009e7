@files
Feature: The check is also a dry run
  A tier whose model cannot do its work should be caught in review, not by a customer.

  Rule: An active tier that falls short blocks, and a shadow tier only warns

    Scenario Outline: A tier in <mode> mode needs vision of a model that <case>
      Given a policy file that reads:
        """
        models:
          atlas: { <facts> }
        routing:
          tiers:
            look: { model: atlas, mode: <mode>, requires: { vision: true } }
        """
      When the policy file is checked
      Then the checked tier "look" is <status>
      And the policy file has one <severity> diagnostic, which says '<words>'
      And the policy file still loads

      Examples:
        | mode   | case         | facts         | status     | severity | words                                 |
        | active | lacks it     | vision: false | fail       | blocked  | lacks vision                          |
        | active | does not say |               | unverified | blocked  | Add "vision: true" under models.atlas |
        | shadow | lacks it     | vision: false | fail       | warning  | lacks vision                          |

    Example: A tier that requires nothing may name an unlisted model
      Given a policy file that reads "routing: { tiers: { chat: { model: nova, requires: { vision: false } } } }"
      When the policy file is checked
      Then the policy file has no diagnostics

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
