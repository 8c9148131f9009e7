import { setTimeout as sleep } from 'node:timers/promises';
import type { CallEnd, Charge, Hold } from '../../core/calls/hold.js';
import { chargeFor, decideExpiry, decideRenewal, decideSettlement } from '../../core/calls/settle.js';
import type { Delivery } from '../../core/conversations/turn.js';
import type { RecordKey } from '../../core/state.js';
import { decideReplyExpiry } from '../../core/tools/replies.js';
import type { Context } from '../context.js';
import { execute, planKey } from '../execute.js';
import { startHeartbeat } from '../heartbeat.js';
import { timeKey } from '../../core/sort-keys.js';
import { eachRecord, type Store, StoreUnavailableError } from '../store.js';

/** What ending a hold touches. */
export function holdKeys({ id, plans, accounts = [], session }: Hold, delivery?: Delivery): RecordKey[] {
  const keys: RecordKey[] = [{ kind: 'hold', id }, ...plans.map(planKey)];
  for (const account of accounts) keys.push({ kind: 'account', id: account.id });
  if (session !== undefined) keys.push({ kind: 'session', id: session });
  for (const mark of delivery?.marks ?? []) keys.push({ kind: 'turn', id: mark.id });
  return keys;
}

/** Gives null, and changes nothing, when the hold is settled already. */
export function settleCall(context: Context, hold: Hold, end: CallEnd): Promise<Charge | null> {
  return execute(context, holdKeys(hold, end.delivery), (scope, state) =>
    decideSettlement(scope, state, hold.id, end),
  );
}

const SETTLE_AGAIN_MILLISECONDS = 2000;
const MOST_SETTLE_ATTEMPTS = 150;
// How long a program that has no grace period of its own, such as a worker, waits for its store as it closes.
const CLOSING_MILLISECONDS = 5000;
const CLOSING_PAUSE_MILLISECONDS = 200;

/** The settlements that wait for each store to come back. Each takes itself out once it is made. */
const overdue = new WeakMap<Store, Set<() => Promise<unknown>>>();

/** Before closing, tries those settlements for up to `milliseconds`, and says how many are still not made. */
export async function settleOverdue(store: Store, milliseconds = CLOSING_MILLISECONDS): Promise<number> {
  const waiting = overdue.get(store) ?? new Set();
  const deadline = performance.now() + milliseconds;
  for (;;) {
    await Promise.allSettled([...waiting].map((settle) => settle()));
    if (waiting.size === 0 || performance.now() + CLOSING_PAUSE_MILLISECONDS > deadline) break;
    await sleep(CLOSING_PAUSE_MILLISECONDS);
  }
  const unsettled = waiting.size;
  waiting.clear();
  return unsettled;
}

/** If every try fails, the hold expires and is charged in full. */
async function settleLater(context: Context, hold: Hold, end: CallEnd): Promise<void> {
  const waiting = overdue.get(context.store) ?? new Set();
  const settle = (): Promise<unknown> => settleCall(context, hold, end).then(() => waiting.delete(settle));
  overdue.set(context.store, waiting.add(settle));
  for (let attempt = 1; attempt < MOST_SETTLE_ATTEMPTS; attempt++) {
    await sleep(SETTLE_AGAIN_MILLISECONDS, undefined, { ref: false });
    if (!waiting.has(settle)) return;
    await settle().catch(() => undefined);
  }
  waiting.delete(settle);
}

/**
 * Settles a call whose reply is already paid for, so an outage must not cost the caller that reply.
 * The settlement is then tried again in the background, and the hold covers it in the meantime.
 */
export async function settleWithRetry(context: Context, hold: Hold, end: CallEnd): Promise<Charge> {
  try {
    return (await settleCall(context, hold, end)) ?? chargeFor(context.policy, hold, end);
  } catch (error) {
    if (!(error instanceof StoreUnavailableError)) throw error;
    void settleLater(context, hold, end);
    return chargeFor(context.policy, hold, end);
  }
}

/** Shows that the hold's owner is alive. False when the hold has ended or expired. */
export function renewHold(context: Context, { id }: Hold): Promise<boolean> {
  return execute(context, [{ kind: 'hold', id }], (scope, state) => decideRenewal(scope, state, id));
}

/** Renews a hold until the returned function is called. */
export function keepAlive(context: Context, hold: Hold): () => void {
  return startHeartbeat(hold.lease_seconds, () => renewHold(context, hold));
}

const EXPIRED_AT_ONCE = 200;

/** Charges in full each hold that was not renewed in time, and says how many there were. */
export async function expireHolds(context: Context): Promise<number> {
  const before = timeKey(context.clock.now() + 1);
  for (let count = 0; ;) {
    const due = await context.store.list('hold', { index: 'open', before, limit: EXPIRED_AT_ONCE });
    await Promise.all(
      due.map((hold) =>
        execute(context, holdKeys(hold), (scope, state) => decideExpiry(scope, state, hold.id)),
      ),
    );
    count += due.length;
    if (due.length < EXPIRED_AT_ONCE) return count;
  }
}

/** Ends the holds and withheld replies that have expired. Any process may do this, at any time. */
export async function sweep(context: Context): Promise<void> {
  await expireHolds(context);
  for await (const { id } of eachRecord(context.store, 'withheld', {
    index: 'kept',
    before: timeKey(context.clock.now() + 1),
  })) {
    await execute(context, [{ kind: 'withheld', id }], (scope, state) => decideReplyExpiry(scope, state, id));
  }
}
