@files
Feature: Rules are checked before they run
  Gates and custom guards are written in CEL. A mistyped name or a wrong type
  is found by the check, not on the night that the rule first matters.

  Rule: A rule must be a condition over the gate's declared inputs

    Scenario Outline: <fault>
      Given a policy file that reads:
        """
        gates:
          nightly:
            settings: { region: string, live: bool }
            request: { images: int }
            rules:
              - code: not_ready
                require: <rule>
        """
      When the policy file is checked
      Then the policy file has one error diagnostic, which says "<words>"
      And the policy file is refused whole

      Examples:
        | fault                          | rule                          | words                         |
        | A mistyped input               | settings.regoin == "eu"       | Did you mean settings.region? |
        | An input of the other section  | settings.images > 0           | Did you mean request.images?  |
        | An input without its section   | live                          | Did you mean settings.live?   |
        | A number for a condition       | request.images                | must be true or false         |
        | Text compared with a number    | settings.region == 6          | does not type-check           |
        | An unfinished expression       | request.images >              | is not valid CEL              |
        | A pattern that could run long  | settings.region.matches("e+") | uses matches()                |
        | A negation that YAML takes     | !settings.live                | Put the value in quotes       |
        | A sum that can never be worked | 1 / 0 > 0                     | division by zero              |

  Rule: Each input needs a name that a rule can use, a type, and a default of that type

    Scenario Outline: <fault>
      Given a policy file that reads "gates: { nightly: { request: { <fields> } } }"
      When the policy file is checked
      Then the policy file has one error diagnostic, which says "<words>"

      Examples:
        | fault                       | fields                               | words                  |
        | A name with a hyphen        | dry-run: bool                        | a rule cannot use      |
        | Names that differ by case   | images: int, Images: int             | only in letter case    |
        | An unknown type             | images: number                       | bool or int or double  |
        | A default of the wrong type | images: { type: int, default: many } | must be a whole number |

  Rule: A grant must fit the guardrail that it fills

    Scenario Outline: <fault>
      Given a policy file that reads "gates: { nightly: { request: { scope: string }, grants: { <grant> } } }"
      When the policy file is checked
      Then the policy file has one error diagnostic, which says "<words>"

      Examples:
        | fault                   | grant                                 | words                   |
        | Text for a count        | max_steps: request.scope              | must be a whole number  |
        | A negative count        | max_steps: -1                         | at least 0              |
        | An unknown kind of call | call_caps: { imgae: 1 }               | Did you mean image?     |
        | One name for a list     | required_confirmations: request.scope | must be a list of names |

    Example: Grants and summaries may be expressions or plain values
      Given a policy file that reads:
        """
        gates:
          nightly:
            settings: { prompt: { type: string, default: 1.10 } }
            request: { images: { type: int, default: 3 } }
            summary: { writes: 0, live: false, prompt: settings.prompt }
            grants:
              max_cost: double(request.images) * 0.1
              call_caps: { image: request.images }
              required_confirmations: [publish]
        """
      When the gate "nightly" of the policy file is tried with no inputs
      Then the tried gate gives:
        | budget_summary.writes         | 0       |
        | budget_summary.live           | false   |
        | budget_summary.prompt         | 1.10    |
        | grants.max_cost               | 0.30    |
        | grants.call_caps.image        | 3       |
        | grants.required_confirmations | publish |

    Example: A number too large to report exactly is an error, never rounded
      Given a policy file that reads:
        """
        gates:
          nightly:
            request: { seed: { type: int, default: 9007199254740993 } }
            summary: { seed: request.seed }
        """
      When the gate "nightly" of the policy file is tried with no inputs
      Then the tried gate gives:
        | failures.0.code | rule_error |

  Rule: A rule needs only a code and a requirement, and rules may share a code

    Example: Rules with no message get one, and both of them fail
      Given a policy file that reads:
        """
        gates:
          nightly:
            request: { images: { type: int, default: 0 } }
            rules:
              - { code: not_ready, require: request.images > 0 }
              - { code: not_ready, when: true, require: false }
        """
      When the gate "nightly" of the policy file is tried with no inputs
      Then the tried gate gives:
        | failures.0.message       | The rule "not_ready" requires request.images > 0. |
        | failures.0.selector_path | null                                              |
        | failures.1.code          | not_ready                                         |

  Rule: A custom guard has its own name, and sees a provider that may be nobody

    Scenario Outline: A guard for <when>
      Given a policy file that reads:
        """
        guards:
          custom:
            - { name: resellers, when: '<when>' }
        """
      When the policy file is checked
      Then the checked guard fires for a pick from "<fires>", and not from "<quiet>"

      Examples:
        | when                      | fires  | quiet  |
        | pick.provider == "bazaar" | bazaar | nobody |
        | pick.provider == null     | nobody | bazaar |

    Example: Two guards with one name
      Given a policy file that reads "guards: { custom: [{ name: all, when: true }, { name: all, when: false }] }"
      When the policy file is checked
      Then the policy file has one error diagnostic, which says "like an earlier guard"
