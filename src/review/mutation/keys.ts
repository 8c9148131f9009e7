import { BUDGET_LIMITS } from '../../core/budgets/budget.js';
import { formatPath, type Path } from '../../core/faults.js';
import { isMapping } from '../../core/json.js';
import type { Limits } from '../../core/limits.js';
import { TOKEN_RATES } from '../../modules/pricing/price.js';
import { CALL_KINDS } from '../../core/plans/guardrails.js';
import { eachKey, entryFor, isKey } from '../../testing/key-pattern.js';
import type { ScenarioPolicy } from '../../testing/scenario-policy.js';
import { conditionMutants, divisionMutants, periodMutants, timeZoneMutants } from './budgets.js';
import { defaultMutants, grantMutants } from './grants.js';
import {
  factorMutants,
  longRequestMutants,
  priceMutants,
  providerMutants,
  replyLengthMutants,
  trainingMutants,
} from './models.js';
import type { KeyMutator, Mutant } from './mutant.js';
import { tagMutants } from './tags.js';
import { capabilityMutants, fallbackMutants, modelChoiceMutants, windowMutants } from './routes.js';

// Each key of the policy is in one of three tables. In a key, `*` is any name or index.

const under = (parent: string, keys: readonly string[]): string[] => keys.map((key) => `${parent}.${key}`);
const LIMITS = ['max_steps', 'max_tool_calls', 'max_cost', 'max_seconds', 'max_repeats', 'max_cycles'];
const GUARDRAILS = [...LIMITS, ...under('call_caps', CALL_KINDS), 'required_confirmations', 'repeat_exempt'];

/** Keys that are weakened as part of a rule that coverage counts. */
export const MUTATED_WITH_RULE: readonly string[] = [
  'routing.mode',
  'routing.tiers.*.mode',
  'routing.tiers.*.use_worker_default',
  'guards.consent',
  ...under('model_rules.*', ['when', 'require']),
  'tools.default',
  ...under('tools.rules.*', ['tool', 'when', 'after', 'runs', 'more_than', 'per', 'decision', 'approvers']),
  ...under('routing.tiers.*.requires', ['tool_calling', 'reasoning', 'vision', 'min_context_tokens']),
  ...under('guards', [
    'cost.input_above',
    'cost.output_above',
    'data_policy.model_patterns',
    'custom.*.when',
  ]),
  ...under('guardrails', GUARDRAILS),
  ...under('budgets.*', [...BUDGET_LIMITS, 'alert_at_percent']),
  'notify.*.events',
  ...under('gates.*.rules.*', ['when', 'require']),
  ...under('media', [
    'preserve_all',
    'transcribe_video',
    'transcribe_model',
    'describe_tier',
    'follow_up.*.prompt',
    'follow_up.*.tier',
  ]),
];

/** Keys that are weakened by themselves, wherever the policy writes them. */
export const MUTATED: Readonly<Record<string, KeyMutator>> = {
  'models.*.provider': providerMutants,
  ...eachKey('models.*', ['tool_calling', 'reasoning', 'vision'], capabilityMutants),
  'models.*.context_tokens': windowMutants,
  'models.*.max_output_tokens': replyLengthMutants,
  'models.*.tags': tagMutants,
  'models.*.trains_on_data': trainingMutants,
  ...eachKey(
    'models.*.price',
    [...TOKEN_RATES, 'per_image', 'per_audio_minute', 'per_request', 'per_search'],
    priceMutants,
  ),
  ...eachKey(
    'models.*.price.service_tiers.*',
    [...TOKEN_RATES, ...under('tiers.*', TOKEN_RATES)],
    priceMutants,
  ),
  ...eachKey('models.*.price', ['speeds.*', 'regions.*'], factorMutants),
  ...eachKey('models.*.price.tiers.*', TOKEN_RATES, priceMutants),
  ...eachKey(
    'models.*.price',
    ['tiers.*.above_tokens', 'service_tiers.*.tiers.*.above_tokens'],
    longRequestMutants,
  ),
  ...eachKey('routing', ['default_model', 'tiers.*', 'tiers.*.model'], modelChoiceMutants),
  'routing.tiers.*.fallbacks': fallbackMutants,
  'budgets.*.when': conditionMutants,
  'budgets.*.each': divisionMutants,
  'budgets.*.per': periodMutants,
  'budgets.*.time_zone': timeZoneMutants,
  ...eachKey('gates.*', ['settings.*.default', 'request.*.default'], defaultMutants),
  ...eachKey('gates.*.grants', GUARDRAILS, grantMutants),
};

/** Keys that are never changed, under the reason that the output gives. */
export const NOT_TRIED: Readonly<Record<string, readonly string[]>> = {
  'No scenario reaches a real provider or folder': [
    ...under('providers.*', ['api', 'base_url', 'api_key_env', 'timeout_seconds']),
    ...under('providers.*', ['output_limit_key', 'stream_usage', 'stops_on_hang_up', 'count_tokens']),
    ...under('providers.*', ['api_key_header', 'headers.*']),
    'models.*.id',
    'media.journal',
  ],
  'No scenario sends a message': under('notify.*', ['url_env', 'secret_env', 'format', 'console_url']),
  'No step makes a request that they apply to': under('models.*.price', [
    'images.*',
    'search_sizes.*',
    'always_searches',
  ]),
  'No step has a provider fail, or names a run': ['models.*.fallbacks', 'runs.headers'],
  'They say how long history is kept, and decide nothing': under('retention', ['days', 'archive']),
  'They only give a model more names': ['models.*.aliases'],
  'Facts that come from a catalog are not changed': ['catalogs'],
  'They declare what rules may read': [
    'labels',
    ...under('tools.rules.*', ['args.*', 'args.*.type', 'args.*.default']),
    ...under('gates.*', ['settings.*', 'settings.*.type', 'request.*', 'request.*.type']),
  ],
  'They change how a call meets a limit, and never lift one': [
    'holds.fit_output',
    'holds.wait_seconds',
    'approvals.wait_seconds',
  ],
  'They name or describe, and decide nothing': [
    '$schema',
    'version',
    'revision',
    ...under('model_rules.*', ['name', 'message']),
    ...under('tools', ['rules.*.name', 'rules.*.message', 'audit_arguments']),
    ...under('guards', ['data_policy.label', 'custom.*.name', 'custom.*.message']),
    ...under('gates.*', ['rules.*.code', 'rules.*.selector', 'rules.*.message', 'summary.*']),
  ],
};

const NOTHING_LOOSER = 'No change to them was found that loosens a decision';
const UNLISTED = 'Holdpoint has no change to try for them';

/** Keys of a policy that were not changed, and why. */
export interface UntriedKeys {
  readonly reason: string;
  readonly keys: readonly string[];
}

/** Each value that is written, where a list of plain values is one. */
function valuesIn(data: unknown, at: Path): [Path, unknown][] {
  if (isMapping(data)) return Object.entries(data).flatMap(([key, inner]) => valuesIn(inner, [...at, key]));
  if (Array.isArray(data) && data.some(isMapping))
    return data.flatMap((inner, index) => valuesIn(inner, [...at, index]));
  return data === null ? [] : [[at, data]];
}

/** The mutants of every key that is not part of a rule, and the keys that have none. */
export function keyMutants(
  base: ScenarioPolicy,
  limits: Limits,
): { mutants: Mutant[]; untried: UntriedKeys[] } {
  const mutants: Mutant[] = [];
  const untried = new Map<string, Set<string>>();
  const leave = (reason: string, key: string): unknown =>
    untried.set(reason, (untried.get(reason) ?? new Set<string>()).add(key));
  const listed = Object.entries(NOT_TRIED).flatMap(([reason, keys]) =>
    keys.map((key) => [reason, key] as const),
  );
  for (const [at, written] of valuesIn(base.source.document, [])) {
    if (MUTATED_WITH_RULE.some((key) => isKey(key, at))) continue;
    // A model that was dropped for a fault may hold anything.
    const dropped = at[0] === 'models' && !base.policy.models.declared.includes(String(at[1]));
    const found = dropped ? [] : entryFor(MUTATED, at)?.({ base, at, written, limits });
    mutants.push(...(found ?? []));
    if (found?.length === 0) leave(NOTHING_LOOSER, formatPath(at));
    if (found || (Array.isArray(written) && written.length === 0)) continue;
    const [reason, key] = listed.find(([, pattern]) => isKey(pattern, at)) ?? [UNLISTED, formatPath(at)];
    leave(reason, key);
  }
  return { mutants, untried: [...untried].map(([reason, keys]) => ({ reason, keys: [...keys] })) };
}
