import { sha256 } from '../../src/core/hash.js';
import { newPlan } from '../../src/core/plans/plan.js';
import type { Store, Transaction } from '../../src/engine/store.js';

/** Adds a link to a plan's chain, numbered by a count that the plan keeps. */
export function countIn(transaction: Transaction, id: string): number {
  const plan = transaction.get('plan', id) ?? newPlan(id, null);
  const seq = plan.counters.steps + 1;
  transaction.put('plan', { ...plan, counters: { ...plan.counters, steps: seq } });
  transaction.append({
    plan: id,
    seq,
    at: seq,
    origin: 'decision',
    entry: `{ "n": ${seq} }`,
    hash: sha256(`${seq}`),
  });
  return seq;
}

export function count(store: Store, ...ids: string[]): Promise<number[]> {
  const keys = ids.map((id) => ({ kind: 'plan', id }) as const);
  return store.transact(keys, (transaction) => ids.map((id) => countIn(transaction, id)));
}

export const CHARGE = {
  id: 'hold_1',
  at: 1_772_442_000_123,
  key: `o'neil é😀`,
  plan: 'p',
  model: 'atlas',
  budgets: ['support', 'a,"b"'],
  labels: { team: 'x\0y' },
  usage: { input_tokens: Number.MAX_SAFE_INTEGER, output_tokens: 0, audio_seconds: 1.1 },
  cost: '123456789012345678901234567890.000000000000000001',
  estimated: true,
};
