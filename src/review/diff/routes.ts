import { type Rerouting, reroutings, tiersOf } from '../trials/routes.js';
import { shown } from '../trials/samples.js';
import type { Difference, PolicyChange } from './change.js';

const ROUTED_BY = ['tool_calling', 'reasoning', 'vision', 'context_tokens'];

function reroutingsAt({ at, policies: { before, after } }: Difference): Rerouting[] {
  const [section, key = '', inner = ''] = at.map(String);
  if (section === 'routing' && key === 'tiers') return reroutings(before, after, [inner]);
  if (section !== 'routing' && !(section === 'models' && ROUTED_BY.includes(inner))) return [];
  const named = section === 'models' ? [key] : [before, after].map(({ routing }) => routing.default_model);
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

/** Adds a task that is routed differently, if there is one. Work that moves to another model is not thereby tighter. */
export function withRerouting(difference: Difference, change: PolicyChange): PolicyChange {
  const found = reroutingsAt(difference);
  const moved = found.find(({ after }) => after !== null);
  const example = moved ?? found[0];
  if (!example) return change;
  const direction = change.direction === 'tighter' && moved ? 'other' : change.direction;
  return { ...change, direction, example: describe(example) };
}
