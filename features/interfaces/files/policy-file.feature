@interface @files
Feature: The policy file loads as people save it
  Editors, shells and exports each save text their own way. A file either means
  the same however it was saved, or is refused with the cause.

  Rule: UTF-8 and UTF-16 load, and no other encoding is guessed at

    Background:
      Given a policy file that reads:
        """
        routing:
          default_model: café
        """

    Scenario Outline: Saved with <form>
      Given that file is saved with "<form>"
      When the policy file is checked
      Then the checked policy holds:
        | routing.default_model | café |

      Examples:
        | form                             |
        | UTF-8 with a byte-order mark     |
        | UTF-16 LE with a byte-order mark |
        | UTF-16 BE with a byte-order mark |
        | UTF-16 LE                        |
        | UTF-16 BE                        |
        | CRLF line ends                   |

    Scenario Outline: Refused with <form>
      Given that file is saved with "<form>"
      When the policy file is checked
      Then the policy file has one error diagnostic, which says "<words>"
      And the policy file is refused whole

      Examples:
        | form                            | words                                      |
        | Windows-1252                    | line 2 has a character in another encoding |
        | UTF-32                          | is encoded as UTF-32                       |
        | tabs for indentation            | Indent with spaces                         |
        | a Markdown code fence around it | Markdown code fence                        |

  Rule: A policy may be JSON, or YAML with anchors

    Example: JSON indented with tabs
      Given a policy file that reads:
        """
        {
          "guardrails": { "max_steps": 5 }
        }
        """
      And that file is saved with "tabs for indentation"
      When the policy file is checked
      Then the checked policy holds:
        | guardrails.max_steps | 5 |

    Example: One model is merged into another
      Given a policy file that reads:
        """
        models:
          atlas: &base { vision: true, context_tokens: 8000 }
          sage: { context_tokens: 9000, <<: *base }
        """
      When the policy file is checked
      Then the checked model "sage" has:
        | vision         | true |
        | context_tokens | 9000 |

    Example: A name that JavaScript reserves is an ordinary name
      Given a policy file that reads:
        """
        models: { __proto__: { vision: true } }
        routing: { tiers: { constructor: { model: __proto__, requires: { vision: true } } } }
        """
      When the policy file is checked
      Then the checked tier "constructor" is ok
      And the checked policy does not know the model "toString"

    Example: A second document is not silently left out
      Given a policy file that reads:
        """
        version: 1
        ---
        guardrails: { max_steps: 5 }
        """
      When the policy file is checked
      Then the policy file has one error diagnostic, which says "A second YAML document"
      And the policy file is refused whole

  Rule: A file that cannot be opened is a diagnostic too

    Example: There is no file
      When the policy file is checked
      Then the policy file has one error diagnostic, which says "does not exist"
      And the policy file is refused whole

    Example: It is a folder
      Given a folder in place of the policy file
      When the policy file is checked
      Then the policy file has one error diagnostic, which says "is a folder"
      And the policy file is refused whole

  Rule: Past a limit comes a refusal that names it
    The policy in the tables has 34 bytes, nests 3 deep and has 2 aliases.

    Scenario Outline: Exactly at <limit>
      Given files are read with <limit> limited to <most>
      And a policy file that reads "models: { a: &a {}, b: *a, c: *a }"
      When the policy file is checked
      Then the policy file has no diagnostics

      Examples:
        | limit         | most |
        | file_bytes    | 34   |
        | nesting_depth | 3    |
        | yaml_aliases  | 2    |

    Scenario Outline: One past <limit>
      Given files are read with <limit> limited to <most>
      And a policy file that reads "models: { a: &a {}, b: *a, c: *a }"
      When the policy file is checked
      Then the policy file has one error diagnostic, which says "raise <limit>"
      And the policy file is refused whole

      Examples:
        | limit         | most |
        | file_bytes    | 33   |
        | nesting_depth | 2    |
        | yaml_aliases  | 1    |

    Example: A few aliases that stand for billions of values
      Given a policy file in which 10 lists each repeat the one before 9 times
      When the policy file is checked
      Then the policy file has one error diagnostic, which says "aliases expand to more than"
      And the policy file is refused whole
