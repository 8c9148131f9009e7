import type { Outcome } from '../core/refusal.js';
import { authenticate } from '../modules/access/keys.js';
import type { Context } from '../engine/context.js';
import { perform } from '../operations/table.js';
import type { ToolChecker } from './checker.js';

/** With a key, it acts as that key does at a server on the same store, and so reaches the same plans. */
export function localChecker(context: () => Context, key: string | undefined): ToolChecker {
  async function asCaller<T>(work: (context: Context) => Promise<Outcome<T>>): Promise<Outcome<T>> {
    if (key === undefined) return work(context());
    const caller = await authenticate(context().store, key);
    if (caller.ok) return work({ ...context(), caller: caller.value });
    if (caller.error.code !== 'invalid_key') return caller;
    throw new Error(
      'HOLDPOINT_KEY is not a live key of this store. Name its store with --store, or its server with --server, or unset it.',
    );
  }
  return {
    check: (input, signal) => asCaller((caller) => perform(caller, 'tool.check', input, signal)),
    denied: (input) => asCaller((caller) => perform(caller, 'tool.denied', input)),
  };
}
