// The 15 rules of the render gate as the conditions under which each fails, for the peers' own languages.
const is = (fact, value = true) => ({ fact, operator: 'equal', value });
const isNot = (fact, value) => ({ fact, operator: 'notEqual', value });
const noneOf = (fact, value) => ({ fact, operator: 'notIn', value });

const [PLAN_ONLY, RENDER, FULL] = ['shot_aware_bg_plan_only', 'shot_aware_bg_e2e', 'full_fresh_project_e2e'];
const MODE = 'background_render_reference_mode';
const renders = { fact: 'requested_scope', operator: 'in', value: [RENDER, FULL] };

export const FAILS_WHEN = {
  background_mode_incompatible: [noneOf('background_mode', ['on', 'floor_plan_anchored'])],
  floor_plan_prompt_version_not_six: [isNot('floor_plan_prompt_version', '6')],
  background_prompt_version_not_seven_under_shot_aware_plan: [
    is(MODE, 'shot_aware_plan'),
    isNot('background_prompt_version', '7'),
  ],
  base_location_dossier_disabled: [is('base_location_dossier_enabled', false)],
  floor_plan_geometry_readback_disabled: [is('floor_plan_geometry_readback_enabled', false)],
  shot_aware_bg_render_plan_disabled: [is('shot_aware_bg_render_plan_enabled', false)],
  w19b3_w20b_conflict: [is(MODE, 'w18j_overlap'), is('shot_aware_bg_render_plan_enabled')],
  background_render_reference_mode_not_shot_aware_plan: [renders, isNot(MODE, 'shot_aware_plan')],
  real_vlm_not_approved: [is('floor_plan_vlm_readback_real_provider_enabled'), is('approve_real_vlm', false)],
  real_shot_aware_planner_llm_not_approved: [
    is('shot_aware_bg_render_plan_real_provider_enabled'),
    is('approve_real_shot_aware_planner_llm', false),
  ],
  image_call_cap_missing: [
    is('approve_image_generation'),
    { fact: 'image_call_cap', operator: 'lessThan', value: 1 },
  ],
  image_generation_not_approved_for_e2e: [renders, is('approve_image_generation', false)],
  image_generation_unexpected_for_plan_only_scope: [
    is('requested_scope', PLAN_ONLY),
    is('approve_image_generation'),
  ],
  full_fresh_project_e2e_out_of_scope: [
    is('requested_scope', FULL),
    is('approve_full_fresh_project_e2e', false),
  ],
  unknown_requested_scope: [noneOf('requested_scope', [PLAN_ONLY, RENDER, FULL])],
};

const IN_CEDAR = {
  equal: (fact, value) => `${fact} == ${value}`,
  notEqual: (fact, value) => `${fact} != ${value}`,
  lessThan: (fact, value) => `${fact} < ${value}`,
  in: (fact, value) => `${value}.contains(${fact})`,
  notIn: (fact, value) => `!${value}.contains(${fact})`,
};

export function inCedar(conditions) {
  const tests = conditions.map(({ fact, operator, value }) =>
    IN_CEDAR[operator](`context.${fact}`, JSON.stringify(value)),
  );
  return `forbid (principal, action, resource) when { ${tests.join(' && ')} };`;
}

/** Each input's values. The first is that of a run that passes. */
export const VALUES = {
  settings: {
    background_mode: ['on', 'floor_plan_anchored', 'off'],
    floor_plan_prompt_version: ['6', '5'],
    background_prompt_version: ['7', '6'],
    [MODE]: ['shot_aware_plan', 'w18j_overlap', 'legacy'],
    base_location_dossier_enabled: [true, false],
    floor_plan_geometry_readback_enabled: [true, false],
    shot_aware_bg_render_plan_enabled: [true, false],
    floor_plan_vlm_readback_real_provider_enabled: [false, true],
    shot_aware_bg_render_plan_real_provider_enabled: [false, true],
  },
  request: {
    requested_scope: [RENDER, PLAN_ONLY, FULL, 'other'],
    image_call_cap: [12, 0, 1],
    approve_real_vlm: [false, true],
    approve_real_shot_aware_planner_llm: [false, true],
    approve_image_generation: [true, false],
    approve_full_fresh_project_e2e: [false, true],
  },
};
