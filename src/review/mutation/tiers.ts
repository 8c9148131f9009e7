import type { Path } from '../../core/faults.js';
import { isMapping } from '../../core/json.js';
import type { Policy } from '../../core/policy.js';
import { route } from '../../core/routing/route.js';
import type { Tier } from '../../core/routing/tier.js';
import { type DraftScenario, type Mutant, policySays, quoted } from './mutant.js';

const routing = ({ name }: Tier): string => `When a ${quoted(name)} task is routed`;

export function tierMutants(policy: Policy, at: Path, tier: Tier, written: unknown): Mutant[] {
  if (tier.mode === 'shadow') return [];
  const { chosen_model: model, source } = route(policy, { tier: tier.name });
  const outcome =
    model === null
      ? ['Then it is blocked']
      : [
          `Then it goes to ${quoted(model)}`,
          source === 'policy'
            ? "Then the tier's choice is applied"
            : `Then the decision's source is "${source}"`,
        ];
  return [
    {
      at,
      value: { ...(isMapping(written) ? written : { model: written }), mode: 'shadow' },
      change: 'turned to shadow',
      title: `The tier ${quoted(tier.name)} decides where its tasks go`,
      drafts: () => [[routing(tier), ...outcome]],
    },
  ];
}

export function requirementMutants(at: Path, tier: Tier, requirement: string): Mutant[] {
  const window = tier.requires.min_context_tokens ?? 0;
  const lack =
    requirement === 'min_context_tokens' ? { context_tokens: window - 1 } : { [requirement]: false };
  // Declaring a catalog's model by its own name keeps the catalog's other facts.
  const weakened = policySays({ models: { [tier.model]: lack } });
  const check: DraftScenario = [routing(tier), `Then the reason mentions "lacks ${requirement}"`];
  const unknown: DraftScenario = [routing(tier), `Then the reason mentions "lacks proof of ${requirement}"`];
  return [
    {
      at,
      change: 'removed',
      title: `The tier ${quoted(tier.name)} passes over a model that lacks ${requirement}`,
      drafts: () => [check, unknown, [weakened, ...check]],
    },
  ];
}
