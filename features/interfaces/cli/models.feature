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

  Rule: A pulled catalog is written beside the policy, which need not be sound yet

    Background:
      Given a web server that answers:
        """
        { "atlas": { "litellm_provider": "acme", "mode": "chat", "input_cost_per_token": 1.5e-7 } }
        """

    Example: It says which line to add
      When I run "holdpoint models pull <server>/acme.json --policy team/holdpoint.yaml"
      Then the exit status is 0
      And standard output contains "catalogs: ["prices/acme.json"]"
      And the file "team/prices/acme.json" contains "atlas"

    Example: It replaces the file that --out names
      Given a file "mine.json" with "old"
      When I run "holdpoint models pull <server>/acme.json --out mine.json --json"
      Then the JSON output has:
        | format | "litellm" |
        | models | 1         |
      And the file "mine.json" contains "atlas"
      And the folder "." holds only "mine.json"

    Example: It never replaces the policy
      When I run "holdpoint models pull <server>/acme.json --out holdpoint.yaml"
      Then the exit status is 2
      And the web server was never called

  Rule: A bad download leaves the old file

    Background:
      Given a file "prices/acme.json" with "old"

    Scenario Outline: The server fails
      Given a web server that <fails>
      When I run "holdpoint models pull <server>/acme.json <options> --json"
      Then the exit status is <status>
      And the JSON error is "<code>", mentioning "<cause>"
      And the file "prices/acme.json" contains "old"

      Examples:
        | fails                   | options       | status | code            | cause                   |
        | answers with status 404 |               | 2      | invalid_request | Check the URL           |
        | answers with status 503 |               | 3      | download_failed | Try again later         |
        | hangs up at once        |               | 3      | download_failed | could not be downloaded |
        | hangs up halfway        |               | 3      | download_failed | could not be downloaded |
        | stalls halfway          | --timeout 0.1 | 3      | download_failed | raise --timeout         |

    Scenario Outline: The answer is no use
      Given the environment variable HOLDPOINT_LIMITS is "catalog_bytes=<limit>"
      And a web server that answers:
        """
        { "error": "Sign in" }
        """
      When I run "holdpoint models pull <server>/acme.json --json"
      Then the exit status is 2
      And the JSON error is "<code>", mentioning "<cause>"
      And the file "prices/acme.json" contains "old"

      Examples:
        | limit | code            | cause         |
        | 22    | invalid_request | no models     |
        | 21    | too_large       | catalog_bytes |

    Example: The source is not one that is known
      When I run "holdpoint models pull acme --json"
      Then the exit status is 2
      And the JSON error is "invalid_request", mentioning "litellm, models.dev or an http(s) URL"
