@interface
Feature: The policy file
  A file either means just what it says, or is refused whole with the cause.

  Rule: A policy is one YAML document, which may have anchors

    Example: One model is merged into another
      Given a file "holdpoint.yaml" with:
        """
        models:
          atlas: &base { vision: true, context_tokens: 8000 }
          sage: { context_tokens: 9000, <<: *base }
        """
      When I run "holdpoint models list sage --json"
      Then the JSON output has:
        | 0.name           | "sage" |
        | 0.vision         | true   |
        | 0.context_tokens | 9000   |

    Example: A name that JavaScript reserves is an ordinary name
      Given a file "holdpoint.yaml" with:
        """
        models: { __proto__: { vision: true } }
        routing: { tiers: { constructor: { model: __proto__, requires: { vision: true } } } }
        """
      And a file "usage.yaml" with "{ input_tokens: 1 }"
      When I run "holdpoint check --json"
      Then the JSON output has:
        | tiers.constructor.capabilities.status | "ok" |
      And the output of "holdpoint models list --json" has:
        | *.name | ["__proto__"] |
      And the output of "holdpoint cost --model toString --usage usage.yaml --json" has:
        | error.code | "unknown_model" |

    Example: A second document is not silently left out
      Given a file "holdpoint.yaml" with:
        """
        version: 1
        ---
        guardrails: { max_steps: 5 }
        """
      When I run "holdpoint models list --json"
      Then the JSON error is "invalid_policy", mentioning "A second YAML document"
      And the JSON output has:
        | error.faults.length | 1 |

  Rule: A file that cannot be opened is a diagnostic too

    Example: There is no file
      When I run "holdpoint models list --json"
      Then the JSON error is "invalid_policy", mentioning "does not exist"
      And the JSON output has:
        | error.faults.length | 1 |

    Example: It is a folder
      Given a file "holdpoint.yaml/notes.txt" with ""
      When I run "holdpoint models list --json"
      Then the JSON error is "invalid_policy", mentioning "is a folder"
      And the JSON output has:
        | error.faults.length | 1 |

  Rule: Past a limit comes a refusal that names it
    The policy in the tables has 34 bytes, nests 3 deep and has 2 aliases.

    Scenario Outline: Exactly at <limit>
      Given the environment variable HOLDPOINT_LIMITS is "<limit>=<most>"
      And a file "holdpoint.yaml" with "models: { a: &a {}, b: *a, c: *a }"
      When I run "holdpoint check --json"
      Then the JSON output has:
        | ok          | true |
        | diagnostics | []   |

      Examples:
        | limit         | most |
        | file_bytes    | 34   |
        | nesting_depth | 3    |
        | yaml_aliases  | 2    |

    Scenario Outline: One past <limit>
      Given the environment variable HOLDPOINT_LIMITS is "<limit>=<most>"
      And a file "holdpoint.yaml" with "models: { a: &a {}, b: *a, c: *a }"
      When I run "holdpoint models list --json"
      Then the JSON error is "invalid_policy", mentioning "raise <limit>"
      And the JSON output has:
        | error.faults.length | 1 |

      Examples:
        | limit         | most |
        | file_bytes    | 33   |
        | nesting_depth | 2    |
        | yaml_aliases  | 1    |
