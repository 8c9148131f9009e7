// Weakens the keys that are neither a listed rule nor a limit.
import { formatPath, type Path } from '../../core/faults.js';
import { isMapping } from '../../core/json.js';
import type { Limits } from '../../core/limits.js';
import type { ScenarioPolicy } from '../../testing/scenario-policy.js';
import { valueAt } from '../../testing/value-at.js';
import { settingsOf } from '../coverage/clauses.js';
import { keyAt, type SchemaKey } from '../schema-keys.js';
import { conditionMutants, divisionMutants, periodMutants, timeZoneMutants } from './budgets.js';
import { defaultMutants, grantMutants } from './grants.js';
import { consentMutants, costMutants, patternMutants } from './guards.js';
import { labelValueMutants, requiredLabelMutants } from './labels.js';
import {
  describerMutants,
  followUpMutants,
  preservationMutants,
  transcriberMutants,
  videoSoundMutants,
} from './media.js';
import {
  factorMutants,
  longRequestMutants,
  priceMutants,
  providerMutants,
  replyLengthMutants,
  trainingMutants,
} from './models.js';
import type { KeyMutator, Mutant } from './mutant.js';
import { receiverMutants, thresholdMutants } from './notify.js';
import { capabilityMutants, fallbackMutants, modelChoiceMutants, windowMutants } from './routes.js';
import { tagMutants } from './tags.js';
import { ownModelsMutants, requirementMutants, shadowMutants } from './tiers.js';
import { confirmationMutants, exemptionMutants, toolDefaultMutants } from './tools.js';

/** For each setting that coverage counts. */
const SETTINGS: Readonly<Record<string, KeyMutator>> = {
  'routing.tiers.*': shadowMutants,
  'routing.tiers.*.use_worker_default': ownModelsMutants,
  'guards.consent': consentMutants,
  'tools.default': toolDefaultMutants,
  'guardrails.required_confirmations.*': confirmationMutants,
  'guardrails.repeat_exempt.*': exemptionMutants,
  'budgets.*.alert_at_percent.*': thresholdMutants,
  'notify.*': receiverMutants,
  'media.preserve_all': preservationMutants,
  'media.transcribe_model': transcriberMutants,
  'media.transcribe_video': videoSoundMutants,
  'media.describe_tier': describerMutants,
  'media.follow_up.*': followUpMutants,
};

/** For each value that the policy writes. The first that matches counts, and `\*` is any name or index. */
export const VALUES: readonly (readonly [RegExp, KeyMutator])[] = [
  [/^labels\.\*\.required$/, requiredLabelMutants],
  [/^labels\.\*\.values$/, labelValueMutants],
  [/^models\.\*\.provider$/, providerMutants],
  [/^models\.\*\.(tool_calling|reasoning|vision)$/, capabilityMutants],
  [/^models\.\*\.context_tokens$/, windowMutants],
  [/^models\.\*\.max_output_tokens$/, replyLengthMutants],
  [/^models\.\*\.tags$/, tagMutants],
  [/^models\.\*\.trains_on_data$/, trainingMutants],
  [/^models\.\*\.price\.(speeds|regions)\./, factorMutants],
  [/^models\.\*\.price\..*above_tokens$/, longRequestMutants],
  [/^models\.\*\.price\./, priceMutants],
  [/^routing\.(default_model|tiers\.\*(\.model)?)$/, modelChoiceMutants],
  [/^routing\.tiers\.\*\.fallbacks$/, fallbackMutants],
  [/^routing\.tiers\.\*\.requires\./, requirementMutants],
  [/^guards\.cost\./, costMutants],
  [/^guards\.data_policy\.model_patterns$/, patternMutants],
  [/^budgets\.\*\.when$/, conditionMutants],
  [/^budgets\.\*\.each$/, divisionMutants],
  [/^budgets\.\*\.per$/, periodMutants],
  [/^budgets\.\*\.time_zone$/, timeZoneMutants],
  [/^gates\.\*\.\w+\.\*\.default$/, defaultMutants],
  [/^gates\.\*\.grants\./, grantMutants],
];

/** Whether a key is weakened as part of a setting, such as a tier's `mode`, which turns to shadow with the tier. */
export const isPartOfSetting = ({ pattern }: SchemaKey): boolean =>
  pattern === 'routing.mode' ||
  Object.keys(SETTINGS).some((key) => `${pattern}.`.startsWith(`${key}.`) || key === `${pattern}.*`);

export const mutatorOf = ({ pattern }: SchemaKey): KeyMutator | undefined =>
  VALUES.find(([keys]) => keys.test(pattern))?.[1];

const NOTHING_LOOSER = 'No change to them was found that loosens a decision';
const UNLISTED = 'Holdpoint has no change to try for them';

/** Keys of a policy that were not changed, and why. */
export interface UntriedKeys {
  readonly reason: string;
  readonly keys: readonly string[];
}

/** The place of each value that is written, where a list of plain values is one. */
function placesIn(data: unknown, at: Path): Path[] {
  if (isMapping(data)) return Object.entries(data).flatMap(([key, inner]) => placesIn(inner, [...at, key]));
  if (Array.isArray(data) && data.some(isMapping))
    return data.flatMap((inner, index) => placesIn(inner, [...at, index]));
  return data === null ? [] : [at];
}

export function keyMutants(
  base: ScenarioPolicy,
  limits: Limits,
): { mutants: Mutant[]; untried: UntriedKeys[] } {
  const { policy, source } = base;
  const mutate = (mutator: KeyMutator | undefined, at: Path): Mutant[] =>
    mutator?.({ base, at, written: valueAt(source.document, at), limits }) ?? [];
  const mutants = settingsOf(base).flatMap(({ at }) => mutate(SETTINGS[keyAt(at).pattern], at));

  const untried = new Map<string, Set<string>>();
  const leave = (reason: string, key: string): unknown =>
    untried.set(reason, (untried.get(reason) ?? new Set<string>()).add(key));
  const weakened = new Set([...policy.rules, ...policy.limits].map(({ at }) => formatPath(at)));
  for (const at of placesIn(source.document, [])) {
    const [key, written] = [keyAt(at), valueAt(source.document, at)];
    const isEmpty = Array.isArray(written) && written.length === 0;
    const mutator = mutatorOf(key);
    // A model that was dropped for a fault may hold anything.
    const isDropped = at[0] === 'models' && !policy.models.declared.includes(String(at[1]));
    if (key.untried !== undefined) {
      if (!isEmpty) leave(key.untried, key.pattern);
    } else if (mutator || isDropped) {
      const found = isDropped ? [] : mutate(mutator, at);
      mutants.push(...found);
      if (found.length === 0) leave(NOTHING_LOOSER, formatPath(at));
    } else if (
      !isEmpty &&
      !isPartOfSetting(key) &&
      ![at, at.slice(0, -1)].some((each) => weakened.has(formatPath(each)))
    )
      leave(UNLISTED, formatPath(at));
  }
  return { mutants, untried: [...untried].map(([reason, keys]) => ({ reason, keys: [...keys] })) };
}
