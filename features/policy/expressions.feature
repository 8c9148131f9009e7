@files
Feature: Rules are checked before they run
  A gate's rules are short conditions, such as "request.images <= 10", in a language called CEL.
  A mistyped name or a wrong type is found by the check, not on the night that the rule first matters.

  Rule: A rule must be a yes-or-no question about the inputs that its gate declares

    Example: A yes-or-no rule about declared inputs is accepted
      Given a policy file that reads:
        """
        gates:
          nightly:
            settings: { region: string }
            request: { images: int }
            rules:
              - code: not_ready
                require: settings.region == "eu" && request.images <= 10
        """
      When the policy file is checked
      Then the policy file has no diagnostics

    Scenario Outline: <fault>: the gate's rule is refused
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
        | fault                                | rule                          | words                         |
        | A mistyped input                     | settings.regoin == "eu"       | Did you mean settings.region? |
        | A request taken for a setting        | settings.images > 0           | Did you mean request.images?  |
        | A setting named too briefly          | live                          | Did you mean settings.live?   |
        | A number for a condition             | request.images                | must be true or false         |
        | Text compared with a number          | settings.region == 6          | does not type-check           |
        | An unfinished expression             | request.images >              | is not valid CEL              |
        | A pattern, which could take for ever | settings.region.matches("e+") | uses matches()                |
        | A leading "!" without quotes         | !settings.live                | Put the value in quotes       |
        | A division that can never work       | 1 / 0 > 0                     | division by zero              |

  Rule: Each input needs a name that a rule can use, a type, and a default of that type

    Example: A required input and one with a default are accepted
      Given a policy file that reads:
        """
        gates:
          nightly:
            request: { dry_run: bool, images: { type: int, default: 3 } }
        """
      When the policy file is checked
      Then the policy file has no diagnostics

    Scenario Outline: <fault>: the gate's input is refused
      Given a policy file that reads:
        """
        gates:
          nightly:
            request: { <inputs> }
        """
      When the policy file is checked
      Then the policy file has one error diagnostic, which says "<words>"
      And the policy file is refused whole

      Examples:
        | fault                       | inputs                               | words                  |
        | A name with a hyphen        | dry-run: bool                        | a rule cannot use      |
        | Names that differ by case   | images: int, Images: int             | only in letter case    |
        | An unknown type             | images: number                       | bool or int or double  |
        | A default of the wrong type | images: { type: int, default: many } | must be a whole number |

  Rule: What a gate grants must be a value that the guardrail can take

    Example: A grant of the lowest count is accepted
      Given a policy file that reads:
        """
        gates:
          nightly:
            grants: { max_steps: 0 }
        """
      When the policy file is checked
      Then the policy file has no diagnostics

    Scenario Outline: <fault>: the gate's grant is refused
      Given a policy file that reads:
        """
        gates:
          nightly:
            request: { scope: string }
            grants: { <grant> }
        """
      When the policy file is checked
      Then the policy file has one error diagnostic, which says "<words>"
      And the policy file is refused whole

      Examples:
        | fault                   | grant                                 | words                   |
        | Text for a count        | max_steps: request.scope              | must be a whole number  |
        | A negative count        | max_steps: -1                         | at least 0              |
        | An unknown kind of call | call_caps: { imgae: 1 }               | Did you mean image?     |
        | One name for a list     | required_confirmations: request.scope | must be a list of names |

  Rule: Each custom guard has a name of its own, since consent is recorded under it

    Example: Two guards with two names are accepted
      Given a policy file that reads:
        """
        guards:
          custom:
            - { name: resellers, when: pick.provider == "bazaar" }
            - { name: previews, when: pick.model == "nova" }
        """
      When the policy file is checked
      Then the policy file has no diagnostics

    Example: Two guards with one name are refused
      Given a policy file that reads:
        """
        guards:
          custom:
            - { name: resellers, when: pick.provider == "bazaar" }
            - { name: resellers, when: pick.model == "nova" }
        """
      When the policy file is checked
      Then the policy file has one error diagnostic, which says "like an earlier guard"
      And the policy file is refused whole
