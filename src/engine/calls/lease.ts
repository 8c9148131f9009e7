import type { Hold } from '../../core/calls/hold.js';
import { decideExpiry, decideRenewal } from '../../core/calls/settle.js';
import { decideReplyExpiry } from '../../core/tools/replies.js';
import type { Context } from '../context.js';
import { execute } from '../execute.js';
import { timeKey } from '../indexes.js';
import { eachRecord } from '../store.js';
import { holdKeys } from './settle.js';

/** Shows that the hold's owner is alive. False when the hold has ended or expired. */
export function renewHold(context: Context, { id }: Hold): Promise<boolean> {
  return execute(context, [{ kind: 'hold', id }], (scope, state) => decideRenewal(scope, state, id));
}

/** Renews a hold until the returned function is called. */
export function keepAlive(context: Context, hold: Hold): () => void {
  // A renewal that fails is made up for by the next; if none gets through, the hold expires.
  const timer = setInterval(
    () => void renewHold(context, hold).catch(() => false),
    (hold.lease_seconds * 1000) / 3,
  );
  timer.unref();
  return () => clearInterval(timer);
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
