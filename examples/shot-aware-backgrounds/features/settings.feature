Feature: The pipeline is set up for shot-aware backgrounds
  A stage that is off, or a prompt of the wrong version, spoils every image that follows it.
  The run is refused before the first one is paid for.

  Background:
    Given the settings in "settings.env"
    And the request sets "requested_scope" to "shot_aware_bg_plan_only"

  Rule: Backgrounds are switched on

    Scenario Outline: The mode is "<mode>"
      Given the setting "background_mode" is "<mode>"
      When the "render" preflight runs
      Then the run may start

      Examples:
        | mode                |
        | on                  |
        | floor_plan_anchored |

    Example: The mode is "off"
      Given the setting "background_mode" is "off"
      When the "render" preflight runs
      Then the run is refused only with "background_mode_incompatible"

  Rule: The prompts are the versions that the plan was made for

    Example: An older floor plan prompt
      Given the setting "floor_plan_prompt_version" is 5
      When the "render" preflight runs
      Then the run is refused only with "floor_plan_prompt_version_not_six"

    Example: An older background prompt, rendering from the shot-aware plan
      Given the setting "background_render_reference_mode" is "shot_aware_plan"
      And the setting "background_prompt_version" is 6
      When the "render" preflight runs
      Then the run is refused only with "background_prompt_version_not_seven_under_shot_aware_plan"

    Example: An older background prompt in another render mode
      Given the setting "background_render_reference_mode" is "legacy"
      And the setting "background_prompt_version" is 6
      When the "render" preflight runs
      Then the run may start

  Rule: Every stage that the plan rests on is enabled

    Scenario Outline: <stage> is off
      Given the setting "<stage>_enabled" is false
      When the "render" preflight runs
      Then the run is refused only with "<stage>_disabled"
      And the refusal points at "<stage>_enabled"

      Examples:
        | stage                        |
        | base_location_dossier        |
        | floor_plan_geometry_readback |
        | shot_aware_bg_render_plan    |

  Rule: The overlap render mode and the shot-aware plan exclude each other

    Example: Both are on
      Given the setting "background_render_reference_mode" is "w18j_overlap"
      And the setting "shot_aware_bg_render_plan_enabled" is true
      When the "render" preflight runs
      Then the run is refused only with "w19b3_w20b_conflict"

    Example: With the plan off there is no conflict, only the missing plan
      Given the setting "background_render_reference_mode" is "w18j_overlap"
      And the setting "shot_aware_bg_render_plan_enabled" is false
      When the "render" preflight runs
      Then the run is refused only with "shot_aware_bg_render_plan_disabled"

  Rule: A paid provider is on only with its own approval

    Scenario Outline: The <provider> has only the other provider's approval
      Given the setting "<setting>" is true
      And the request sets "approve_<other>" to true
      When the "render" preflight runs
      Then the run is refused only with "<provider>_not_approved"

      Examples:
        | provider                    | setting                                         | other                       |
        | real_vlm                    | floor_plan_vlm_readback_real_provider_enabled   | real_shot_aware_planner_llm |
        | real_shot_aware_planner_llm | shot_aware_bg_render_plan_real_provider_enabled | real_vlm                    |

    Scenario Outline: The <provider> is approved
      Given the setting "<setting>" is true
      And the request sets "approve_<provider>" to true
      When the "render" preflight runs
      Then the run may start
      And the summary gives "<provider>_enabled" as true

      Examples:
        | provider                    | setting                                         |
        | real_vlm                    | floor_plan_vlm_readback_real_provider_enabled   |
        | real_shot_aware_planner_llm | shot_aware_bg_render_plan_real_provider_enabled |
