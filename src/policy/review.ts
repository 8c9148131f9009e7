import { modelNamed } from '../core/calls/choose.js';
import { faultAt, formatPath, type Path } from '../core/faults.js';
import type { Policy } from '../core/policy.js';
import { dryRunTier, type TierReport } from '../core/routing/dry-run.js';
import { DEFAULT_TIER } from '../core/routing/tier.js';
import { runGuards } from '../core/sessions/guards.js';
import { suggestion } from '../core/suggest.js';
import type { PolicyFinding, Severity } from './diagnostic.js';

type Reviewed = Pick<Policy, 'models' | 'routing' | 'guards' | 'media'>;

function unknownTranscriber({ media: { transcribe_model: name }, models }: Reviewed): PolicyFinding[] {
  if (name === undefined || models.find(name)) return [];
  const predicate = `is "${name}", which is in neither the policy's models nor a catalog.${suggestion(name, models.names())}`;
  return [{ severity: 'warning', ...faultAt(['media', 'transcribe_model'], 'unknown_model', predicate) }];
}

function unknownMediaTiers({ media, routing }: Reviewed): PolicyFinding[] {
  const named: [Path, string | undefined][] = media.follow_up.map(({ tier }, index) => [
    ['media', 'follow_up', index, 'tier'],
    tier,
  ]);
  named.push([['media', 'describe_tier'], media.describe_tier]);
  return named.flatMap(([at, tier = DEFAULT_TIER]) => {
    if (tier === DEFAULT_TIER || routing.tiers.has(tier) || routing.dropped.has(tier)) return [];
    const predicate = `is "${tier}", which is not under routing.tiers.${suggestion(tier, routing.tiers.keys())}`;
    return { severity: 'warning', ...faultAt(at, 'unknown_tier', predicate) };
  });
}

/** Finds what is valid but will not work as its author may expect, such as a tier that no model satisfies. */
export function review(policy: Reviewed): { tiers: Record<string, TierReport>; findings: PolicyFinding[] } {
  const { models, routing, guards } = policy;
  const findings = [...unknownTranscriber(policy), ...unknownMediaTiers(policy)];
  const reports = [...routing.tiers].map(([name, tier]): [string, TierReport] => {
    const at = ['routing', 'tiers', name];
    const note = (severity: Severity, code: string, message: string): void => {
      findings.push({ severity, code, at, path: formatPath(at), message });
    };
    const { report, problem } = dryRunTier(models, tier);
    if (problem !== null) note(tier.mode === 'active' ? 'blocked' : 'warning', 'capability_blocked', problem);

    // A pattern or a custom guard can fire on the name alone.
    const model = modelNamed(policy, tier.model);
    const fired = runGuards(guards, model, null).warnings.map(({ message }) => message);
    if (fired.length > 0) {
      const lead = `Tier "${name}" runs "${tier.model}" without asking for consent, though a guard fires on it.`;
      note('warning', 'guarded_model', [lead, ...fired].join(' '));
    }
    return [name, report];
  });
  return { tiers: Object.fromEntries(reports), findings };
}
