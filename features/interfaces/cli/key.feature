@interface
Feature: holdpoint key
  A key is the right to spend. It is shown once, kept only as a hash, and can be taken back.

  Background:
    Given a file "holdpoint.yaml" with "budgets: { support: { max_cost: 100, per: day } }"

  Rule: The list shows a key's name, role and budget

    Background:
      Given I have run "holdpoint key create ann --role agent --budget support --json"

    Example: An agent key with a budget
      When I run "holdpoint key list --json"
      Then the JSON output has:
        | 0.name   | "ann"     |
        | 0.role   | "agent"   |
        | 0.budget | "support" |

    Example: A key that speaks for a user
      Given I have run "holdpoint key create chat --role agent --speaks-for-user"
      When I run "holdpoint key list"
      Then standard output contains "agent, speaks for a user"

  Rule: An agent key that nothing limits comes with a warning

    Example: It has neither a budget nor a plan
      When I run "holdpoint key create ann --role agent --json"
      Then the exit status is 0
      And standard error contains "--budget"
      And standard error contains "--plan"
      And the JSON output has:
        | name | "ann" |

    Scenario Outline: It is made with <options>
      When I run "holdpoint key create ann <options>"
      Then the exit status is 0
      And standard error does not contain "--budget"

      Examples:
        | options                       |
        | --role agent --budget support |
        | --role agent --plan monday    |
        | --role operator               |
        | --role observer               |

  Rule: A key that would not do what was meant is not made

    Scenario Outline: It is made with "<options>"
      When I run "holdpoint key create ann <options>"
      Then the exit status is 2
      And standard error contains "<hint>"
      And the output of "holdpoint key list --json" has:
        | length | 0 |

      Examples:
        | options                      | hint     |
        |                              | --role   |
        | --role admin                 | operator |
        | --role agent --budget suport | support  |

    Example: Its name is taken
      Given I have run "holdpoint key create ann --role agent"
      When I run "holdpoint key create ann --role operator --json"
      Then the JSON error is "conflict", mentioning "ann"
      And the output of "holdpoint key list --json" has:
        | length | 1       |
        | 0.role | "agent" |

  Rule: Revoking a key frees its name

    Example: The name is used again
      Given I have run "holdpoint key create ann --role agent"
      And I have run "holdpoint key revoke ann"
      When I run "holdpoint key create ann --role agent"
      Then the exit status is 0

    Example: The revocation is in the trail of keys
      Given I have run "holdpoint key create ann --role agent"
      And I have run "holdpoint key revoke ann"
      When I run "holdpoint audit export --plan holdpoint:keys"
      Then standard output contains "key_revoked"

    Example: There is no such key
      When I run "holdpoint key revoke nobody --json"
      Then the JSON error is "not_found", mentioning "key list"

  Rule: A key can be suspended, and resumed

    Background:
      Given I have run "holdpoint key create ann --role agent --budget support"
      And I have run "holdpoint key suspend ann"

    Example: The list shows a suspended key
      When I run "holdpoint key list"
      Then standard output contains "suspended"

    Example: A resumed key is active again
      Given I have run "holdpoint key resume ann"
      When I run "holdpoint key list"
      Then standard output contains "active"
