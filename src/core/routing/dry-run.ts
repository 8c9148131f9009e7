import type { Models } from '../models/model.js';
import { compareCapabilities, describeShortfall, remedyFor, type Requirement } from './capabilities.js';
import type { RoutingMode, Tier } from './tier.js';

export interface TierReport {
  readonly model: string;
  readonly mode: RoutingMode;
  readonly capabilities: {
    /** `fail` when something is known to be lacking; `unverified` when all that is missing is unknown. */
    readonly status: 'ok' | 'fail' | 'unverified';
    readonly missing: readonly Requirement[];
  };
}

/** Compares a tier's own model with the tier's requirements. `problem` is null when they are met. */
export function dryRunTier(models: Models, tier: Tier): { report: TierReport; problem: string | null } {
  const model = models.find(tier.model);
  const comparison = compareCapabilities(model, tier.requires);
  const { missing, ok } = comparison;
  const lacking = missing.some(
    (name) => model?.[name === 'min_context_tokens' ? 'context_tokens' : name] !== undefined,
  );
  const status = ok ? 'ok' : lacking ? 'fail' : 'unverified';
  return {
    report: { model: tier.model, mode: tier.mode, capabilities: { status, missing } },
    problem: ok
      ? null
      : `Tier "${tier.name}": ${describeShortfall(tier.model, comparison)}. ${remedyFor(tier.model, model, comparison)}`,
  };
}
