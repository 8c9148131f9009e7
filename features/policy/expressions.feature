Feature: Rules are checked before they run
  A gate's rules are short conditions, such as "request.images <= 10", in a language called CEL.
  A mistyped name or a wrong type is found by the check, not on the night that the rule first matters.

  Rule: A rule must be a yes-or-no question about the inputs that its gate declares

    Example: A yes-or-no rule about declared inputs is accepted
      When this policy is checked:
        """
        gates:
          nightly:
            settings: { region: string }
            request: { images: int }
            rules:
              - code: not_ready
                require: settings.region == "eu" && request.images <= 10
        """
      Then the check finds nothing

    Scenario Outline: <fault>: the gate's rule is refused
      When this policy is checked:
        """
        gates:
          nightly:
            settings: { region: string, live: bool }
            request: { images: int }
            rules:
              - code: not_ready
                require: <rule>
        """
      Then the check finds only "<words>"
      And the whole policy is refused

      Examples:
        | fault                                | rule                          | words                         |
        | A mistyped input                     | settings.regoin == "eu"       | Did you mean settings.region? |
        | A request taken for a setting        | settings.images > 0           | Did you mean request.images?  |
        | A setting named too briefly          | live                          | Did you mean settings.live?   |
        | A number for a condition             | request.images                | must be true or false         |
        | Text compared with a number          | settings.region == 6          | does not type-check           |
        | An unfinished expression             | request.images >              | is not valid CEL              |
        | A pattern that is left open          | settings.region.matches("(e") | is not valid RE2              |
        | A leading "!" without quotes         | !settings.live                | Put the value in quotes       |
        | A division that can never work       | 1 / 0 > 0                     | division by zero              |

  Rule: A condition has the same functions wherever it stands

    Scenario Outline: A gate's rule uses a pattern and a folder, so a run in <region> on <data> <outcome>
      Given the policy says:
        """
        gates:
          nightly:
            settings: { region: string, data: string }
            rules:
              - code: outside
                require: settings.region.matches("^eu-[0-9]+$") && settings.data.within("/srv/eu")
        """
      And the setting "region" is "<region>"
      And the setting "data" is "<data>"
      When the "nightly" preflight runs
      Then the run <outcome>

      Examples:
        | region | data            | outcome                   |
        | eu-1   | /srv/eu/a       | may start                 |
        | us-1   | /srv/eu/a       | is refused with "outside" |
        | eu-1   | /srv/eu/../us/a | is refused with "outside" |

    Example: A model rule uses a pattern
      Given the policy says:
        """
        models: { atlas-preview: {} }
        model_rules: [{ name: stable_only, require: '!model.name.matches("-(beta|preview)$")' }]
        """
      When the agent calls the model "atlas-preview"
      Then the model is forbidden by "stable_only"

  Rule: Each input needs a name that a rule can use, a type, and a default of that type

    Example: A required input and one with a default are accepted
      When this policy is checked:
        """
        gates:
          nightly:
            request: { dry_run: bool, images: { type: int, default: 3 } }
        """
      Then the check finds nothing

    Scenario Outline: <fault>: the gate's input is refused
      When this policy is checked:
        """
        gates:
          nightly:
            request: { <inputs> }
        """
      Then the check finds only "<words>"
      And the whole policy is refused

      Examples:
        | fault                       | inputs                               | words                  |
        | A name with a hyphen        | dry-run: bool                        | a rule cannot use      |
        | Names that differ by case   | images: int, Images: int             | only in letter case    |
        | An unknown type             | images: number                       | bool or int or double  |
        | A default of the wrong type | images: { type: int, default: many } | must be a whole number |

  Rule: What a gate grants must be a value that the guardrail can take

    Example: A grant of the lowest count is accepted
      When this policy is checked:
        """
        gates:
          nightly:
            grants: { max_steps: 0 }
        """
      Then the check finds nothing

    Scenario Outline: <fault>: the gate's grant is refused
      When this policy is checked:
        """
        gates:
          nightly:
            request: { scope: string }
            grants: { <grant> }
        """
      Then the check finds only "<words>"
      And the whole policy is refused

      Examples:
        | fault                   | grant                                 | words                   |
        | Text for a count        | max_steps: request.scope              | must be a whole number  |
        | A negative count        | max_steps: -1                         | at least 0              |
        | An unknown kind of call | call_caps: { imgae: 1 }               | Did you mean image?     |
        | One name for a list     | required_confirmations: request.scope | must be a list of names |

  Rule: Each custom guard has a name of its own, since consent is recorded under it

    Example: Two guards with two names are accepted
      When this policy is checked:
        """
        guards:
          custom:
            - { name: resellers, when: pick.provider == "bazaar" }
            - { name: previews, when: pick.model == "nova" }
        """
      Then the check finds nothing

    Example: Two guards with one name are refused
      When this policy is checked:
        """
        guards:
          custom:
            - { name: resellers, when: pick.provider == "bazaar" }
            - { name: resellers, when: pick.model == "nova" }
        """
      Then the check finds only "like an earlier guard"
      And the whole policy is refused
