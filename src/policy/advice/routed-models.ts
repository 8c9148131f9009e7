import { faultAt, type Path } from '../../core/faults.js';
import type { Policy } from '../../core/policy.js';
import type { Tier } from '../../core/routing/tier.js';
import { suggestion } from '../../core/suggest.js';
import type { PolicyFinding } from '../diagnostic.js';

type Routed = Pick<Policy, 'models' | 'routing'>;

/** A tier's or a model's fallbacks, and the model that they stand in for. */
interface Fallbacks extends Pick<Tier, 'model' | 'fallbacks'> {
  readonly at: Path;
}

function fallbacksOfAnotherApi({ models }: Routed, tier: Fallbacks): PolicyFinding[] {
  const wanted = models.find(tier.model)?.api;
  return tier.fallbacks.flatMap((name, index): PolicyFinding | [] => {
    const api = models.find(name)?.api;
    if (wanted === undefined || api === undefined || api === wanted) return [];
    const alike = models.declared.find((other) => other !== tier.model && models.find(other)?.api === wanted);
    const predicate = `is "${name}", whose provider speaks the ${api} API, while that of "${tier.model}" speaks ${wanted}. The gateway translates nothing, so one cannot take the other's calls in an outage. Choose a model that speaks ${wanted}${alike === undefined ? '' : `, such as ${alike}`}.`;
    const at = [...tier.at, 'fallbacks', index];
    return { severity: 'warning', ...faultAt(at, 'fallback_api', predicate) };
  });
}

function idleAliases({ models }: Routed): PolicyFinding[] {
  return models.declared.flatMap((name) =>
    (models.find(name)?.aliases ?? []).flatMap((alias, index): PolicyFinding | [] => {
      const taker = models.resolve(alias);
      if (taker === name) return [];
      const predicate = `is "${alias}", which already means the model "${taker}". Keep one of the two.`;
      return { severity: 'warning', ...faultAt(['models', name, 'aliases', index], 'idle_alias', predicate) };
    }),
  );
}

/** Warns of the routed models, fallbacks and aliases that cannot be what was meant. Those in `dropped` are reported already. */
export function reviewRoutedModels(policy: Routed, dropped: ReadonlyMap<string, unknown>): PolicyFinding[] {
  const { models, routing } = policy;
  const lists: Fallbacks[] = [
    ...[...routing.tiers.values()].map((tier) => ({ ...tier, at: ['routing', 'tiers', tier.name] })),
    ...models.declared.map((model) => ({
      model,
      fallbacks: models.find(model)?.fallbacks ?? [],
      at: ['models', model],
    })),
  ];
  const named: [Path, string | null][] = [[['routing', 'default_model'], routing.default_model]];
  for (const { at, model, fallbacks } of lists) {
    named.push([at, model]);
    for (const [index, fallback] of fallbacks.entries()) named.push([[...at, 'fallbacks', index], fallback]);
  }
  const unknown = named.flatMap(([at, name]): PolicyFinding | [] => {
    if (name === null || models.find(name) || dropped.has(name)) return [];
    const known = [...models.names()];
    // A policy that describes no model at all is for a runner that knows its own.
    if (known.length === 0) return [];
    const predicate = `names "${name}", which is in neither the policy's models nor a catalog.${suggestion(name, known)}`;
    return { severity: 'warning', ...faultAt(at, 'unknown_model', predicate) };
  });
  return [
    ...unknown,
    ...lists.flatMap((list) => fallbacksOfAnotherApi(policy, list)),
    ...idleAliases(policy),
  ];
}
