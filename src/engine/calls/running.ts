import type { Hold } from '../../core/calls/hold.js';
import type { Context } from '../context.js';
import { type Store, StoreUnavailableError } from '../store.js';
import { renewHold } from './lease.js';
import { type CallEnd, type Charge, chargeFor, settleCall } from './settle.js';

const SETTLE_AGAIN_MILLISECONDS = 2000;
const MOST_SETTLE_ATTEMPTS = 150;

/** The settlements that wait for each store to come back. */
const overdue = new WeakMap<Store, Set<() => Promise<unknown>>>();

/** Gives those settlements a last try, before closing, and says how many are still not made. */
export async function settleOverdue(store: Store): Promise<number> {
  const waiting = [...(overdue.get(store) ?? [])];
  overdue.get(store)?.clear();
  return (await Promise.allSettled(waiting.map((now) => now()))).filter(({ status }) => status === 'rejected')
    .length;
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

/**
 * Settles a call whose reply is already paid for, so an outage must not cost the caller that reply.
 * The settlement is then tried again in the background, and the hold covers it in the meantime.
 */
export async function settleWithRetry(
  context: Context,
  hold: Hold,
  end: CallEnd,
  attempt = 1,
): Promise<Charge> {
  try {
    return (await settleCall(context, hold, end)) ?? chargeFor(hold, end);
  } catch (error) {
    if (!(error instanceof StoreUnavailableError)) throw error;
    if (attempt < MOST_SETTLE_ATTEMPTS) {
      const waiting = overdue.get(context.store) ?? new Set();
      overdue.set(context.store, waiting);
      const now = (): Promise<unknown> => settleCall(context, hold, end);
      waiting.add(now);
      setTimeout(
        () => waiting.delete(now) && void settleWithRetry(context, hold, end, attempt + 1),
        SETTLE_AGAIN_MILLISECONDS,
      ).unref();
    }
    return chargeFor(hold, end);
  }
}
