import type { Hold } from '../../core/calls/hold.js';
import { isRunning } from '../../core/sessions/session.js';
import type { Context } from '../context.js';
import { timeKey } from '../indexes.js';
import { charge, holdKeys } from './settle.js';

/** Shows that the hold's owner is alive. False when the hold has ended or expired. */
export function renewHold({ store, clock }: Context, { id, session }: Hold): Promise<boolean> {
  return store.transact([{ kind: 'hold', id }], (transaction) => {
    const hold = transaction.get('hold', id);
    if (!hold || hold.expired) return false;
    const expires_at = Math.max(hold.expires_at, clock.now() + hold.lease_seconds * 1000);
    transaction.put('hold', { ...hold, expires_at });
    const running = session === undefined ? undefined : transaction.get('session', session);
    if (running && isRunning(running, clock.now())) {
      transaction.put('session', {
        ...running,
        turn_expires_at: Math.max(running.turn_expires_at ?? 0, expires_at),
      });
    }
    return true;
  });
}

const EXPIRED_AT_ONCE = 200;

/** Charges in full each hold whose owner has gone silent, and says how many there were. */
export async function expireHolds(context: Context): Promise<number> {
  const now = context.clock.now();
  const expire = (due: Hold): Promise<void> =>
    context.store.transact(holdKeys(due), (transaction) => {
      const hold = transaction.get('hold', due.id);
      if (!hold || hold.expired || hold.expires_at >= now + 1) return;
      transaction.put('hold', { ...hold, expired: true });
      charge(context, transaction, hold, 'expiry', { failed: true });
    });
  for (let count = 0; ;) {
    const due = await context.store.list('hold', {
      index: 'open',
      before: timeKey(now + 1),
      limit: EXPIRED_AT_ONCE,
    });
    await Promise.all(due.map(expire));
    count += due.length;
    if (due.length < EXPIRED_AT_ONCE) return count;
  }
}
