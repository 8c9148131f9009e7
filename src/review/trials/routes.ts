import type { Policy } from '../../core/policy.js';
import { SHORT_REQUEST_TOKENS } from '../../core/routing/capabilities.js';
import { route, routeRequestSchema } from '../../core/routing/route.js';
import { DEFAULT_TIER } from '../../core/routing/tier.js';

export interface TaskNeeds {
  readonly tool_calling?: boolean;
  readonly vision?: boolean;
  readonly reasoning?: boolean;
  readonly length?: number;
}

/** A task that two policies send to different places. Null is blocked. */
export interface Rerouting {
  readonly tier: string | undefined;
  readonly needs: TaskNeeds;
  readonly before: string | null;
  readonly after: string | null;
}

/** The models that a tier's tasks may go to. */
function modelsOf({ routing }: Policy, name: string): string[] {
  const tier = routing.tiers.get(name);
  return [tier?.model, ...(tier?.fallbacks ?? []), routing.default_model].flatMap((model) => model ?? []);
}

const FLAGS = (['tool_calling', 'vision', 'reasoning'] as const).reduce<TaskNeeds[]>(
  (all, flag) => [...all, ...all.map((needs) => ({ ...needs, [flag]: true }))],
  [{}],
);

/** Every kind of task of these tiers that is routed differently, the plainest of each tier first. */
export function reroutings(before: Policy, after: Policy, tiers: Iterable<string>): Rerouting[] {
  return [...new Set(tiers)].flatMap((name) => {
    const windows = [before, after].flatMap((policy) =>
      modelsOf(policy, name).map(
        (model) => policy.models.find(model)?.context_tokens ?? SHORT_REQUEST_TOKENS,
      ),
    );
    const lengths = [undefined, ...new Set(windows.map((window) => window + 1).sort((a, b) => a - b))];
    const tier = name === DEFAULT_TIER ? undefined : name;
    return lengths.flatMap((length) =>
      FLAGS.flatMap((flags) => {
        const needs = { ...flags, length };
        const modelUnder = (policy: Policy): string | null =>
          route(policy, routeRequestSchema.parse({ tier, needs })).chosen_model;
        const found = { tier, needs, before: modelUnder(before), after: modelUnder(after) };
        return found.before === found.after ? [] : found;
      }),
    );
  });
}

export function tiersOf(...policies: Policy[]): string[] {
  return [DEFAULT_TIER, ...policies.flatMap(({ routing }) => [...routing.tiers.keys()])];
}
