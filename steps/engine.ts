import type { Caller } from '../src/core/caller.js';
import type { Context } from '../src/engine/context.js';
import { scenarioOf } from './world.js';

/** The scenario's engine, for a step that the `Driver` has no method for. Its scenarios are `@in-process`. */
export function contextOf(world, caller: Caller = { name: 'scenario' }): Context {
  const { policy, clock, limits } = scenarioOf(world);
  return { policy: policy.policy, store: world.store, clock, limits, caller, mayWait: () => false };
}

/** Gives what the phrase that `text` matches makes of it. A `#` stands for a count, and a `*` for a name. */
export function readPhrase<T>(phrases: Record<string, (...values) => T>, text: string): T {
  for (const [phrase, read] of Object.entries(phrases)) {
    const match = new RegExp(`^${phrase.replaceAll('*', '"([^"]+)"').replaceAll('#', '([\\d,]+)')}$`).exec(
      text,
    );
    const kinds = phrase.match(/[#*]/g);
    if (match)
      return read(
        ...match.slice(1).map((value, at) => (kinds[at] === '#' ? Number(value.replaceAll(',', '')) : value)),
      );
  }
  throw new Error(`"${text}" is none of these:\n${Object.keys(phrases).join('\n')}`);
}
