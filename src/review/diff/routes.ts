import type { Policy } from '../../core/policy.js';
import { SHORT_REQUEST_TOKENS } from '../../core/routing/capabilities.js';
import { route, routeRequestSchema } from '../../core/routing/route.js';
import { DEFAULT_TIER } from '../../core/routing/tier.js';
import { type Difference, type Judge, shown } from './change.js';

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

function reroutingsAt({ at, versions }: Difference): Rerouting[] {
  const [before, after] = [versions.before.policy, versions.after.policy];
  const [section, key, tier] = at.map(String);
  if (tier !== undefined && key === 'tiers' && section === 'routing')
    return reroutings(before, after, [tier]);
  const model = section === 'models' ? key : undefined;
  const named = model === undefined ? [before, after].map(({ routing }) => routing.default_model) : [model];
  return reroutings(before, after, tiersOf(before, after)).filter((found) =>
    named.some((name) => name !== null && (name === found.before || name === found.after)),
  );
}

function describe({ tier, needs, before, after }: Rerouting): string {
  const traits = [
    needs.tool_calling && 'tools',
    needs.vision && 'an image',
    needs.reasoning && 'a need for reasoning',
    needs.length && `${needs.length.toLocaleString('en')} tokens`,
  ].filter(Boolean);
  const task = `A task of ${tier === undefined ? 'no tier' : `the tier ${shown(tier)}`}`;
  const was = before === null ? 'was blocked' : `went to ${shown(before)}`;
  const is = after === null ? 'is blocked' : `goes to ${shown(after)}`;
  return `${task}${traits.length > 0 ? ` with ${traits.join(' and ')}` : ''} ${was}, and now ${is}.`;
}

/** Adds a task that is routed differently. Work that moves to another model is not thereby tighter. */
export function rerouting(judge: Judge): Judge {
  return (difference) =>
    judge(difference).map((change) => {
      const found = reroutingsAt(difference);
      const moved = found.find(({ after }) => after !== null);
      const example = moved ?? found[0];
      if (!example) return change;
      const direction = change.direction === 'tighter' && moved ? 'other' : change.direction;
      return { ...change, direction, example: describe(example) };
    });
}
