import { isMapping } from '../../core/json.js';
import { route } from '../../core/routing/route.js';
import { requirementsOf, type Tier } from '../../core/routing/tier.js';
import { policySays, quoted } from '../gherkin.js';
import type { KeyMutator, Mutant, WrittenKey } from './mutant.js';

const INVENTED = 'newcomer';

const routing = ({ name }: Tier): string => `When a ${quoted(name)} task is routed`;

/** A tier that was dropped for a fault has nothing to weaken. */
const ofTier =
  (mutate: (key: WrittenKey, tier: Tier) => Mutant[]): KeyMutator =>
  (key) => {
    const tier = key.base.policy.routing.tiers.get(String(key.at[2]));
    return tier ? mutate(key, tier) : [];
  };

export const shadowMutants = ofTier(({ base, at, written }, tier) => {
  if (tier.mode === 'shadow') return [];
  const { chosen_model: model, source } = route(base.policy, { tier: tier.name });
  const why = source === 'policy' ? "the tier's choice is applied" : `the decision's source is "${source}"`;
  const outcome =
    model === null ? ['Then it is blocked'] : [`Then it goes to ${quoted(model)}`, `Then ${why}`];
  return [
    {
      at,
      value: { ...(isMapping(written) ? written : { model: written }), mode: 'shadow' },
      change: 'turned to shadow',
      title: `The tier ${quoted(tier.name)} decides where its tasks go`,
      drafts: () => [[routing(tier), ...outcome]],
    },
  ];
});

export const requirementMutants = ofTier(({ at, written }, tier) => {
  if (!written) return [];
  const requirement = String(at.at(-1));
  const lack = typeof written === 'number' ? { context_tokens: written - 1 } : { [requirement]: false };
  // Declaring a catalog's model by its own name keeps the catalog's other facts.
  const weakened = policySays({ models: { [tier.model]: lack } });
  const check = [routing(tier), `Then the reason mentions "lacks ${requirement}"`];
  const unknown = [routing(tier), `Then the reason mentions "lacks proof of ${requirement}"`];
  const title = `The tier ${quoted(tier.name)} passes over a model that lacks ${requirement}`;
  return [{ at, change: 'removed', title, drafts: () => [check, unknown, [weakened, ...check]] }];
});

export const ownModelsMutants = ofTier(({ base, at }, tier) => {
  if (tier.use_worker_default) return [];
  const blind = Object.fromEntries([tier.model, ...tier.fallbacks].map((name) => [name, { vision: false }]));
  const context_tokens = requirementsOf(base.policy, tier).min_context_tokens ?? 0;
  const able = { tool_calling: true, reasoning: true, vision: true, context_tokens };
  const draft = [
    policySays({ models: { ...blind, [INVENTED]: able } }),
    `Given the worker's default model is "${INVENTED}"`,
    'Given the task includes an image',
    routing(tier),
    tier.mode === 'shadow' ? `Then it goes to ${quoted(tier.model)}` : 'Then it is blocked',
  ];
  const title = `The tier ${quoted(tier.name)} keeps its work on its own models`;
  return [{ at, change: 'removed', title, drafts: () => [draft] }];
});
