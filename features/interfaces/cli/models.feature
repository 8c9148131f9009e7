@interface
Feature: holdpoint models
  Routing and budgets rest on what is known of each model, so that must be easy to see and safe to refresh.

  Rule: The list has the policy's models, then the catalogs', and never guesses

    Background:
      Given a file "holdpoint.yaml" with:
        """
        catalogs: [prices.json]
        models:
          sage: { vision: false, context_tokens: 200000, price: { input: 30, output: 150 } }
        """
      And a file "prices.json" with:
        """
        { "atlas": { "litellm_provider": "acme", "mode": "chat", "input_cost_per_token": 1.5e-7 } }
        """

    Example: In JSON
      When I run "holdpoint models list --json"
      Then the JSON output has:
        | length         | 2         |
        | 0.name         | "sage"    |
        | 0.vision       | false     |
        | 0.price.input  | "30.00"   |
        | 1.source       | "catalog" |
        | 1.vision       | null      |
        | 1.price.input  | "0.15"    |
        | 1.price.output | null      |

    Example: Narrowed by a word, for a person
      When I run "holdpoint models list SAG"
      Then standard output has the row "sage | policy | ? | ? | no | 200000 | 30.00 | 150.00"
      And standard output does not contain "atlas"

  Rule: A catalog is pulled only from a known source or a URL

    Example: The source is not one that is known
      When I run "holdpoint models pull acme --json"
      Then the exit status is 2
      And the JSON error is "invalid_request", mentioning "litellm, models.dev or an http(s) URL"
