import type { ModelFacts } from '../models/model.js';
import { type Ruled, rulesOn, type TierRule } from '../rules/rule.js';
import { combineNeeds, type Needs, type Requirements } from './capabilities.js';

export type RoutingMode = 'active' | 'shadow';

export const DEFAULT_TIER = 'default';

export interface Tier {
  readonly name: string;
  readonly model: string;
  readonly fallbacks: readonly string[];
  /** Whether the worker default may take the work that its own models cannot. */
  readonly use_worker_default: boolean;
  readonly mode: RoutingMode;
}

/** A tier that was left out for a fault. It is remembered so that its work blocks and says why. */
export interface DroppedTier {
  readonly fault: string;
  /** Its own mode where that could be read, else the policy's. */
  readonly mode: RoutingMode;
}

export interface Routing {
  readonly mode: RoutingMode;
  readonly default_model: string | null;
  readonly tiers: ReadonlyMap<string, Tier>;
  readonly dropped: ReadonlyMap<string, DroppedTier>;
}

const together = (rules: readonly TierRule[]): Requirements =>
  rules.reduce<Requirements>((all, { requires }) => ({ ...all, ...requires }), {});

export function requirementsOf(policy: Ruled, { name }: Tier): Requirements {
  return together(rulesOn(policy, 'candidate', name));
}

/** What a model has yet to prove for a request in a tier: the request's needs, and the requirements that it fails. */
export function needsIn(policy: Ruled, { name }: Tier, model: ModelFacts | undefined, request: Needs): Needs {
  const unmet = rulesOn(policy, 'candidate', name).filter((rule) => rule.judge(model).applies);
  return unmet.length === 0 ? request : combineNeeds(together(unmet), request);
}
