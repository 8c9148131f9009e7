import { randomInt } from 'node:crypto';
import type { Hold } from '../../core/calls/hold.js';
import type { Money } from '../../core/money.js';
import type { RecordKey } from '../../core/state.js';
import { timeKey } from '../indexes.js';
import type { Transaction } from '../store.js';

export const HOUR = 3_600_000;

// A lane for each process, not each plan: a group commit then writes one row, and servers seldom share it.
const LANE = randomInt(32);

// When the call was admitted or last renewed. An expired hold is never renewed, so a correction finds its hour.
const hourOf = ({ expires_at, lease_seconds }: Hold): number =>
  Math.floor((expires_at - lease_seconds * 1000) / HOUR) * HOUR;

export function spendKey(hold: Hold): RecordKey {
  return { kind: 'hourly_spend', id: `${timeKey(hourOf(hold))}/${LANE}` };
}

export function addSpend(transaction: Transaction, hold: Hold, change: Money): void {
  if (change === 0n) return;
  const { id } = spendKey(hold);
  const models = new Map(transaction.get('hourly_spend', id)?.models);
  models.set(hold.model, String(BigInt(models.get(hold.model) ?? 0) + change));
  transaction.put('hourly_spend', { id, hour: hourOf(hold), models: [...models] });
}
