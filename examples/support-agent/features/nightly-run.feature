Feature: The nightly run over the day's tickets
  The run is unattended, so a wrong setting would cost money until the morning.

  Background:
    Given the setting "region" is "eu"
    And the setting "live_provider" is off

  Rule: The live provider is used only with approval

    Example: A rehearsal needs none
      When the "nightly" preflight runs
      Then the run may start

    Example: Live, without approval
      Given the setting "live_provider" is on
      When the "nightly" preflight runs
      Then the run is refused with "live_provider_not_approved"

    Example: Live, with approval
      Given the setting "live_provider" is on
      And the request sets "approve_live" to yes
      When the "nightly" preflight runs
      Then the run may start

  Rule: Customer data stays in the EU

    Example: A run in the US
      Given the setting "region" is "us"
      When the "nightly" preflight runs
      Then the run is refused with "customer_data_leaves_the_eu"

  Rule: A run gets the images that it asked for, and the usual limits

    Example: Three images
      Given the request sets "images" to 3
      When the "nightly" preflight runs to start the plan "tonight"
      Then the plan "tonight" has exactly these guardrails:
        | max_steps              | 20           |
        | max_cost               | $2.00        |
        | required_confirmations | issue_refund |
        | call_caps.image        | 3            |

    Example: A run that asks for no images gets none
      When the "nightly" preflight runs to start the plan "tonight"
      And the agent works on the plan "tonight"
      And the agent makes an "image" call
      Then the call is refused with "call_cap"
