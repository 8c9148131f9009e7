@files
Feature: Checking a policy file
  A policy guards money and data, so a slip in it must be found before it runs.
  One check lists every fault, with its place and what to write instead.

  Rule: Every fault is reported at once, in the order of the file

    Example: A mistyped key gets its place and a suggestion
      Given a policy file that reads:
        """
        guardrails:
          max_stpes: 50
          max_repeats: often
        """
      When the policy file is checked
      Then the diagnostics of the policy file read:
        """
        holdpoint.yaml:2:3   error    guardrails.max_stpes is not a setting. Did you mean max_steps?
        holdpoint.yaml:3:16  error    guardrails.max_repeats must be a number, but it is "often".
        """
      And the policy file is refused whole

    Example: A broken section hides no fault in another
      Given a policy file that reads:
        """
        gates:
          nightly:
            rules:
              - { require: settings.live }
        guardrails: [50]
        models:
          atlas: { provider: mian, vision: maybe }
        version: 1
        version: 1
        """
      When the policy file is checked
      Then the diagnostics of the policy file are:
        | line | code             | path                           |
        | 4    | missing_key      | gates.nightly.rules[0].code    |
        | 4    | unknown_input    | gates.nightly.rules[0].require |
        | 5    | wrong_type       | guardrails                     |
        | 7    | unknown_provider | models.atlas.provider          |
        | 7    | wrong_type       | models.atlas.vision            |
        | 9    | duplicate_key    | version                        |

  Rule: A half-read guardrail is worse than none, so a fault refuses the whole policy

    Scenario Outline: <fault>: the whole policy is refused
      Given a policy file that reads '<text>'
      When the policy file is checked
      Then the policy file has one error diagnostic, which says '<words>'
      And the policy file is refused whole

      Examples:
        | fault                       | text                                                    | words                      |
        | An unknown section          | guardrail: { max_steps: 5 }                             | Did you mean guardrails?   |
        | A later version             | version: 2                                              | must be 1                  |
        | A limit left blank          | guardrails: { max_cost: }                               | it is empty                |
        | A key twice, even in models | models: { atlas: { vision: true, vision: false } }      | is given twice             |
        | A bad mode for all tiers    | routing: { mode: passive }                              | active or shadow           |
        | A budget for each year      | budgets: { support: { per: year } }                     | week or month or total     |
        | A condition left blank      | budgets: { support: { max_cost: 1, when: } }            | or a CEL expression        |
        | An invented time zone       | budgets: { support: { time_zone: Europe/Atlantis } }    | must be a time zone        |
        | An unknown wire format      | providers: { main: { api: smoke } }                     | openai or anthropic        |
        | An address that is not web  | providers: { main: { api: openai, base_url: ftp://x } } | http or https              |
        | A follow-up with no prompt  | media: { follow_up: [{ tier: default }] }               | prompt is missing          |
        | A catalog that is not there | catalogs: [prices.json]                                 | prices.json does not exist |
        | A list for a policy         | [guardrails]                                            | must be a mapping          |

  Rule: Every section is optional

    Example: An empty file is a valid policy
      Given a policy file that reads ""
      When the policy file is checked
      Then the policy file has no diagnostics

    Example: An empty section is as good as none
      Given a policy file that reads:
        """
        models:
        guardrails:
        routing:
          tiers:
        """
      When the policy file is checked
      Then the policy file has no diagnostics
      And the checked policy holds:
        | guardrails   | null   |
        | routing.mode | active |

    Example: What is left out has a default
      Given a policy file that reads:
        """
        budgets:
          support: { max_cost: 100 }
        media: { journal: recordings }
        """
      When the policy file is checked
      Then the checked policy holds:
        | budgets.support.per       | total |
        | budgets.support.time_zone | UTC   |
      And the checked journal is "recordings" beside the policy file

  Rule: The revision is kept as it was typed

    Scenario Outline: The revision <revision> is kept as typed
      Given a policy file that reads "revision: <revision>"
      When the policy file is checked
      Then the checked policy holds:
        | revision | <revision> |

      Examples:
        | revision   |
        | 7          |
        | 1.10       |
        | 2026-03-01 |

  Rule: A secret pasted into a provider is refused and never repeated

    Scenario Outline: A secret in <key> is refused and not repeated
      Given a policy file that reads "providers: { main: { api: openai, <key>: '<value>' } }"
      When the policy file is checked
      Then the policy file has one error diagnostic, which says "<words>"
      And no diagnostic of the policy file shows "hunter2"
      And the policy file is refused whole

      Examples:
        | key         | value                             | words                 |
        | api_key_env | sk-hunter2                        | never the key itself  |
        | base_url    | https://me:hunter2@llm.example/v1 | user name or password |
