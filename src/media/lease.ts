import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { folded } from '../core/media/names.js';
import type { Context } from '../engine/context.js';

export const DEFAULT_LEASE_SECONDS = 30;
const POLL_MILLISECONDS = 50;

export interface Lease {
  /** False once another process has taken it over. */
  renew(): Promise<boolean>;
  release(): Promise<void>;
}

/** Claims a path of the journal, unless a live process has it. The lease renews itself until released. */
export async function tryLease(
  { store, clock }: Context,
  path: string,
  seconds: number,
): Promise<Lease | undefined> {
  const [id, holder] = [folded(path), randomUUID()];
  const keys = [{ kind: 'media_lease', id }] as const;
  const claim = (isFirst: boolean): Promise<boolean> =>
    store.transact(keys, (transaction) => {
      const lease = transaction.get('media_lease', id);
      const free = !lease || lease.expires_at <= clock.now();
      if (isFirst ? !free : lease?.holder !== holder) return false;
      transaction.put('media_lease', { id, holder, expires_at: clock.now() + seconds * 1000 });
      return true;
    });
  if (!(await claim(true))) return undefined;

  // A store that fails here also fails the renewal that comes before each call, which reports it.
  const renewer = setInterval(() => void claim(false).catch(() => false), (seconds * 1000) / 3).unref();
  return {
    renew: () => claim(false),
    async release() {
      clearInterval(renewer);
      await store
        .transact(keys, (transaction) => {
          if (transaction.get('media_lease', id)?.holder === holder) transaction.remove('media_lease', id);
        })
        // It lapses by itself, and the work that it guarded is done.
        .catch(() => undefined);
    },
  };
}

export async function awaitLease(
  context: Context,
  path: string,
  seconds = DEFAULT_LEASE_SECONDS,
): Promise<Lease> {
  for (;;) {
    const lease = await tryLease(context, path, seconds);
    if (lease) return lease;
    await sleep(POLL_MILLISECONDS);
  }
}
