import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { RecordKey } from '../../core/state.js';
import type { Context } from '../../engine/context.js';
import { execute } from '../../engine/execute.js';
import { startHeartbeat } from '../../engine/heartbeat.js';
import { decideMediaLease, decideMediaRelease } from './domain/lease.js';
import { folded } from './domain/names.js';

export const DEFAULT_LEASE_SECONDS = 30;
const POLL_MILLISECONDS = 50;

export interface Lease {
  /** False once another process has taken it over. */
  renew(): Promise<boolean>;
  release(): Promise<void>;
}

/** Claims a path of the journal, unless a live process has it. The lease renews itself until released. */
export async function tryLease(context: Context, path: string, seconds: number): Promise<Lease | undefined> {
  const lease = { id: folded(path), holder: randomUUID() };
  const keys: RecordKey[] = [{ kind: 'media_lease', id: lease.id }];
  const take = (isRenewal: boolean): Promise<boolean> =>
    execute(context, keys, (scope, state) => decideMediaLease(scope, state, lease, seconds, isRenewal));
  if (!(await take(false))) return undefined;

  // A store that fails here also fails the renewal that comes before each call, which reports it.
  const stopHeartbeat = startHeartbeat(seconds, () => take(true));
  return {
    renew: () => take(true),
    async release() {
      stopHeartbeat();
      // If this fails, the lease lapses by itself, and the work that it guarded is done.
      await execute(context, keys, (_scope, state) => decideMediaRelease(state, lease)).catch(
        () => undefined,
      );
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
