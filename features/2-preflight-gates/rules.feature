@preflight-gates
Feature: Preflight gates
  A run that starts with the wrong settings wastes money before anyone notices.
  A gate checks the settings and the request first, and says everything that is wrong at once.

  Background:
    Given the policy says:
      """
      gates:
        nightly:
          settings: { live_provider: bool, region: string }
          request:
            approve_live: { type: bool, default: false }
            images: { type: int, default: 0 }
          rules:
            - code: live_provider_not_approved
              when: settings.live_provider
              require: request.approve_live
              selector: live_provider
              message: The live provider is on, but this run has no approval for it.
            - code: wrong_region
              require: settings.region == "eu"
              selector: region
            - code: too_many_images
              require: request.images <= 10
          summary: { most_images: request.images }
      """
    And these settings:
      | live_provider | false |
      | region        | eu    |

  Rule: A rule fails when its condition holds and its requirement does not

    Example: The condition does not hold
      When the "nightly" preflight runs
      Then the run may start

    Example: The condition holds and the requirement is met
      Given the setting "live_provider" is true
      And the request sets "approve_live" to true
      When the "nightly" preflight runs
      Then the run may start

    Example: The condition holds and the requirement is not met
      Given the setting "live_provider" is true
      When the "nightly" preflight runs
      Then the run is refused only with "live_provider_not_approved"
      And the refusal points at "live_provider"
      And the refusal mentions "this run has no approval for it"

  Rule: A rule with no condition always applies

    Example: At the limit
      Given the request sets "images" to 10
      When the "nightly" preflight runs
      Then the run may start

    Example: Past the limit
      Given the request sets "images" to 11
      When the "nightly" preflight runs
      Then the run is refused only with "too_many_images"

  Rule: Every failure is reported at once

    Example: Three things are wrong
      Given the setting "live_provider" is true
      And the setting "region" is "us"
      And the request sets "images" to 11
      When the "nightly" preflight runs
      Then the run is refused with exactly these:
        | live_provider_not_approved |
        | wrong_region               |
        | too_many_images            |

    Example: Two rules with the same code both fail
      Given the policy says:
        """
        gates:
          nightly:
            rules:
              - { code: not_ready, require: request.approve_live }
              - { code: not_ready, when: true, require: false }
        """
      When the "nightly" preflight runs
      Then the run is refused with exactly these:
        | not_ready |
        | not_ready |

  Rule: A rule with no message of its own says what it requires

    Example: Too many images
      Given the request sets "images" to 11
      When the "nightly" preflight runs
      Then the refusal mentions 'The rule "too_many_images" requires request.images <= 10.'

  Rule: The summary says what the run would use, whether or not it may start

    Example: A run that may start
      Given the request sets "images" to 3
      When the "nightly" preflight runs
      Then the summary gives "most_images" as 3

    Example: A run that breaks a rule
      Given the request sets "images" to 11
      When the "nightly" preflight runs
      Then the summary gives "most_images" as 11

    Example: A figure that is the same for every run
      Given the policy says:
        """
        gates: { nightly: { summary: { writes: 0, publishes: false } } }
        """
      When the "nightly" preflight runs
      Then the summary gives:
        | writes    | 0     |
        | publishes | false |

  Rule: What cannot be evaluated is a failure, never a pass

    Example: A rule divides by zero
      Given the policy says:
        """
        gates:
          nightly:
            rules:
              - { code: too_dear, require: 100 / request.images > 5 }
              - { code: wrong_region, require: settings.region == "us" }
        """
      When the "nightly" preflight runs
      Then the run is refused with exactly these:
        | rule_error   |
        | wrong_region |
      And the refusal mentions "too_dear"
      And there is no summary

    Example: The summary divides by zero
      Given the policy says:
        """
        gates: { nightly: { summary: { share: 100 / request.images } } }
        """
      When the "nightly" preflight runs
      Then the run is refused only with "rule_error"
      And there is no summary
