@interface
Feature: holdpoint check
  CI runs it on every change to the policy, so its status must tell a broken file from a tier that cannot work.

  Background:
    Given a file "holdpoint.yaml" with:
      """
      models:
        atlas: { vision: true }
      routing:
        mode: active
        tiers:
          look: { model: atlas, requires: { vision: true } }
      guardrails:
        max_steps: 3
      """

  Rule: A sound policy passes, and no store is made

    Example: In JSON
      When I run "holdpoint check --json"
      Then the exit status is 0
      And the JSON output has:
        | ok      | true                                                                                   |
        | blocked | false                                                                                  |
        | tiers   | {"look":{"model":"atlas","mode":"active","capabilities":{"status":"ok","missing":[]}}} |
      And nothing exists at ".holdpoint"

    Example: For a person
      When I run "holdpoint check"
      Then standard output has the row "look | atlas | active | ok"
      And standard output contains "holdpoint.yaml passes the check"

  Rule: A tier whose model falls short blocks when it is active, and warns in shadow

    Background:
      Given in the file "holdpoint.yaml", "atlas: { vision: true }" is changed to "atlas: { vision: false }"

    Example: Active
      When I run "holdpoint check --json"
      Then the exit status is 1
      And the JSON output has:
        | ok                             | false     |
        | blocked                        | true      |
        | diagnostics.0.severity         | "blocked" |
        | tiers.look.capabilities.status | "fail"    |

    Example: Shadow
      Given in the file "holdpoint.yaml", "active" is changed to "shadow"
      When I run "holdpoint check --json"
      Then the exit status is 0
      And the JSON output has:
        | warnings.0 | /lacks vision/ |

  Rule: Any error is status 2

    Example: A mistyped key is shown with its place
      Given in the file "holdpoint.yaml", "max_steps" is changed to "max_stpes"
      When I run "holdpoint check"
      Then the exit status is 2
      And standard output contains "holdpoint.yaml:8:3"
      And standard output contains "Did you mean max_steps?"

    Example: An entry that would only be dropped at run time
      Given in the file "holdpoint.yaml", "atlas: { vision: true }" is changed to "atlas: { vision: maybe }"
      When I run "holdpoint check --json"
      Then the exit status is 2
      And the JSON output has:
        | ok                 | false                 |
        | diagnostics.0.path | "models.atlas.vision" |

    Example: A policy that is not there
      When I run "holdpoint check --policy other.yaml --json"
      Then the exit status is 2
      And the JSON output has:
        | diagnostics.0.message | /other\.yaml does not exist/ |

  Rule: It shows each rate that comes from the price library

    Background:
      Given a file "holdpoint.yaml" with:
        """
        models:
          atlas: { price: { input: 3, output: 15 } }
          sonnet: { id: claude-sonnet-4-5, price: { input: 3, output: 15, per_search: 0.02 } }
        """

    Example: The rates in JSON
      When I run "holdpoint check --json"
      Then the exit status is 0
      And the JSON output has:
        | library_rates.sonnet.cache_read           | "0.30" |
        | library_rates.sonnet.tiers.0.above_tokens | 200000 |
        | library_rates.sonnet.tiers.0.input        | "6.00" |

    Example: The rates for a person
      When I run "holdpoint check"
      Then standard output has the row "sonnet | cache_read | 0.30"
      And standard output does not contain "per_search"
      And standard output does not contain "atlas"
