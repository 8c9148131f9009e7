import { newPlan } from '../../src/core/plans/plan.js';
import type { Store, Transaction } from '../../src/engine/store.js';

/** Adds a link to a plan's chain, numbered by a count that the plan keeps. */
export function countIn(transaction: Transaction, id: string): number {
  const plan = transaction.get('plan', id) ?? newPlan(id, null);
  const seq = plan.counters.steps + 1;
  transaction.put('plan', { ...plan, counters: { ...plan.counters, steps: seq } });
  transaction.append({ plan: id, seq, origin: 'decision', entry: `{ "n": ${seq} }`, hash: `h${seq}` });
  return seq;
}

export function count(store: Store, ...ids: string[]): Promise<number[]> {
  const keys = ids.map((id) => ({ kind: 'plan', id }) as const);
  return store.transact(keys, (transaction) => ids.map((id) => countIn(transaction, id)));
}
