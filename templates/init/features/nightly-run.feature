Feature: The nightly run
  The live provider costs real money, so no run uses it by accident.

  Rule: The live provider needs an approval for each run

    Example: A run without approval is refused
      Given the setting "live_provider" is "on"
      When the "nightly" preflight runs
      Then the run is refused with "live_provider_not_approved"

    Example: An approved run may start
      Given the setting "live_provider" is "on"
      And the request sets "approve_live" to "yes"
      And the request sets "images" to 3
      When the "nightly" preflight runs
      Then the run may start

    Example: A rehearsal needs no approval
      Given the setting "live_provider" is "off"
      When the "nightly" preflight runs
      Then the run may start

  Rule: A run may make only the images that it asks for

    Example: A run that asks for no images gets none
      Given the setting "live_provider" is "off"
      When the "nightly" preflight runs to start the plan "tonight"
      And the agent works on the plan "tonight"
      And the agent makes an "image" call
      Then the call is refused with "call_cap"
