@interface
Feature: Model rules on the command line
  A model rule that no scenario holds in place could be loosened unnoticed.

  Background:
    Given a file "holdpoint.yaml" with:
      """
      labels: [region]
      models: { atlas: {}, euro: { tags: [eu] } }
      model_rules:
        - { name: europe, when: 'labels.region in ["eu", "uk"]', require: '"eu" in model.tags' }
      """
    And a file "features/models.feature" with:
      """
      Feature: Models
        Example: EU work
          Given the label "region" is "eu"
          When the agent calls the model "atlas"
          Then the model is forbidden by "europe"
      """

  Rule: Coverage, mutation and the report know a model rule by its name

    Example: One of the rule's regions has no scenario
      When I run "holdpoint test --mutate --report report.html"
      Then the exit status is 1
      And standard output contains "1 of 1 rule decided"
      And standard output contains 'model_rules.europe.when: no longer applied to "uk"'
      And standard output contains 'Given the label "region" is "uk"'
      And the file "report.html" contains "Models that meet it"

    Example: A tier's own models and an operator's consent have no scenario
      Given a file "holdpoint.yaml" with:
        """
        guards: { consent: operator }
        routing: { tiers: { eu: { model: euro, use_worker_default: false } } }
        """
      And a file "features/models.feature" with:
        """
        Feature: Models
          Example: EU work
            When an "eu" task is routed
            Then the tier's choice is applied
        """
      When I run "holdpoint test --mutate"
      Then standard output contains "1 of 3 rules decided"
      And standard output contains "guards.consent: removed"
      And standard output contains "routing.tiers.eu.use_worker_default: removed"

  Rule: A route says what it passed over

    Example: The named model is forbidden for the label
      When I run "holdpoint route --model atlas --label region=uk --json"
      Then the exit status is 1
      And the JSON output has:
        | passed_over.0.rule | /model_rules\.europe/ |
