Feature: A run renders only what was approved
  Every image is paid for. A request says how far the run may go, and how many images it may make.

  Background:
    Given the settings in "settings.env"
    And this request:
      | requested_scope          | shot_aware_bg_e2e |
      | approve_image_generation | true              |
      | image_call_cap           | 12                |

  Rule: A run that renders has approval for images, and a cap on them

    Example: A cap of one
      Given the request sets "image_call_cap" to 1
      When the "render" preflight runs
      Then the run may start

    Example: No cap
      Given the request leaves out "image_call_cap"
      When the "render" preflight runs
      Then the run is refused only with "image_call_cap_missing"

    Example: No approval
      Given the request leaves out "approve_image_generation"
      When the "render" preflight runs
      Then the run is refused only with "image_generation_not_approved_for_e2e"
      And the summary gives "estimated_image_api_calls_max" as 0

  Rule: A run that renders follows the shot-aware plan

    Example: Another render mode
      Given the setting "background_render_reference_mode" is "legacy"
      When the "render" preflight runs
      Then the run is refused only with "background_render_reference_mode_not_shot_aware_plan"

  Rule: A run that only plans makes no images

    Example: It carries an approval for images
      Given the request sets "requested_scope" to "shot_aware_bg_plan_only"
      When the "render" preflight runs
      Then the run is refused only with "image_generation_unexpected_for_plan_only_scope"

    Example: A cap alone grants nothing
      Given the request sets "requested_scope" to "shot_aware_bg_plan_only"
      And the request leaves out "approve_image_generation"
      When the "render" preflight runs to start the plan "scene-4"
      Then the plan "scene-4" has exactly these guardrails:
        | call_caps.image | 0 |

  Rule: A whole fresh project needs its own approval, which waives nothing else

    Background:
      Given the request sets "requested_scope" to "full_fresh_project_e2e"

    Example: Without it
      When the "render" preflight runs
      Then the run is refused only with "full_fresh_project_e2e_out_of_scope"

    Example: With it
      Given the request sets "approve_full_fresh_project_e2e" to true
      When the "render" preflight runs
      Then the run may start
      And the summary gives "estimated_image_api_calls_max" as 12

    Example: With it, but with no approval for images and another render mode
      Given the request sets "approve_full_fresh_project_e2e" to true
      And the request leaves out "approve_image_generation"
      And the setting "background_render_reference_mode" is "legacy"
      When the "render" preflight runs
      Then the run is refused with exactly these:
        | image_generation_not_approved_for_e2e                |
        | background_render_reference_mode_not_shot_aware_plan |

  Rule: The scope is one of the three that the pipeline knows

    Example: An invented scope
      Given the request sets "requested_scope" to "everything"
      When the "render" preflight runs
      Then the run is refused only with "unknown_requested_scope"
      And the summary gives:
        | estimated_image_api_calls_max         | 0     |
        | target_run_db_writes_expected         | false |
        | target_run_checkpoint_writes_expected | false |

  Rule: The approved cap is shown before the run, and binds it

    Example: Twelve images
      When the "render" preflight runs to start the plan "scene-4"
      Then the summary gives:
        | scope_kind                             | shot_aware_bg_e2e |
        | image_generation_approved              | true              |
        | image_call_cap                         | 12                |
        | real_vlm_enabled                       | false             |
        | real_shot_aware_planner_llm_enabled    | false             |
        | estimated_image_api_calls_max          | 12                |
        | target_run_image_asset_writes_expected | 12                |
        | preflight_db_writes_expected           | 0                 |
        | preflight_image_api_calls_expected     | 0                 |
        | preflight_checkpoint_writes_expected   | 0                 |
        | target_run_db_writes_expected          | true              |
        | target_run_checkpoint_writes_expected  | true              |
      And the plan "scene-4" has exactly these guardrails:
        | call_caps.image | 12 |
