import type { Policy } from '../../core/policy.js';
import { compareCapabilities } from '../../core/routing/capabilities.js';
import { requirementsOf } from '../../core/routing/tier.js';
import { type DraftScenario, quoted } from '../gherkin.js';
import { reroutings, tiersOf } from '../trials/routes.js';
import { type KeyMutator, type Mutant, policyWith, type WrittenKey } from './mutant.js';

/** The change, with a scenario for a task that it routes differently, if there is such a task. */
function rerouted(key: WrittenKey, value: unknown, change: string): Mutant[] {
  const { policy } = key.base;
  const other = policyWith(key, value);
  const tiers = key.at[0] === 'routing' && key.at[1] === 'tiers' ? [String(key.at[2])] : tiersOf(policy);
  // No step gives a task a need for reasoning.
  const found = other && reroutings(policy, other, tiers).find(({ needs }) => !needs.reasoning);
  if (!found) return [];
  const { tier, needs, before } = found;
  const traits = [
    ...(needs.tool_calling ? ['uses tools'] : []),
    ...(needs.vision ? ['includes an image'] : []),
    ...(needs.length ? [`is ${needs.length.toLocaleString('en')} tokens long`] : []),
  ];
  const task = tier === undefined ? 'task with no tier' : `${quoted(tier)} task`;
  const fate = before === null ? 'is blocked' : `goes to ${quoted(before)}`;
  const draft = [
    ...traits.map((trait) => `Given the task ${trait}`),
    `When a ${task} is routed`,
    `Then it ${fate}`,
  ];
  const title = `A ${task}${traits.length > 0 ? ` that ${traits.join(' and ')}` : ''} ${fate}`;
  return [{ at: key.at, value, change, title, drafts: () => [draft] }];
}

/** The mutants of the first model that gives any. The dearest is tried first, as it would cost the most unnoticed. */
function withAnotherModel({ models }: Policy, mutantsFor: (name: string) => Mutant[]): Mutant[] {
  const priceOf = (name: string): number => Number(models.find(name)?.price.output ?? 0n);
  for (const name of models.declared.toSorted((a, b) => priceOf(b) - priceOf(a))) {
    const mutants = mutantsFor(name);
    if (mutants.length > 0) return mutants;
  }
  return [];
}

export const capabilityMutants: KeyMutator = (key) =>
  key.written === false ? rerouted(key, true, 'turned on') : [];

export const windowMutants: KeyMutator = (key) => {
  const tokens = Number(key.written);
  return rerouted(key, tokens * 2, `raised from ${tokens} to ${tokens * 2}`);
};

export const modelChoiceMutants: KeyMutator = (key) =>
  withAnotherModel(key.base.policy, (name) =>
    rerouted(key, name, `changed from ${quoted(String(key.written))} to ${quoted(name)}`),
  );

export const fallbackMutants: KeyMutator = (key) => {
  const { policy } = key.base;
  const tier = policy.routing.tiers.get(String(key.at[2]));
  if (!tier || tier.mode === 'shadow') return [];
  const { fallbacks } = tier;
  const able = [...new Set([tier.model, ...fallbacks])].filter(
    (name) => compareCapabilities(policy.models.find(name), requirementsOf(policy, tier)).ok,
  );
  const removals = fallbacks.flatMap((name, index): Mutant[] => {
    if (
      name === tier.model ||
      fallbacks.indexOf(name) !== fallbacks.lastIndexOf(name) ||
      !able.includes(name)
    )
      return [];
    const [at, change] = [[...key.at, index], `removed the fallback ${quoted(name)}`];
    const routed = rerouted({ ...key, at }, undefined, change);
    // A fallback that no task needs for its capabilities still stands in during an outage.
    const outage: DraftScenario = [
      ...able.slice(0, able.indexOf(name)).map((down) => `Given ${quoted(down)} will be down for 1 call`),
      `When the agent calls the ${quoted(tier.name)} tier`,
      `Then the call is served by ${quoted(name)}`,
    ];
    // Without it, the same model may still run, as the worker default.
    const applied = [`When a ${quoted(tier.name)} task is routed`, "Then the tier's choice is applied"];
    const title = `The tier ${quoted(tier.name)} falls back to ${quoted(name)}`;
    return routed.length > 0 ? routed : [{ at, change, title, drafts: () => [applied, outage] }];
  });
  const additions = withAnotherModel(policy, (name) =>
    rerouted(key, [...fallbacks, name], `added the fallback ${quoted(name)}`),
  );
  return [...removals, ...additions];
};
