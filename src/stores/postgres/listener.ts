import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import type { PostgresAddress } from './address.js';
import { ownsSession } from './session.js';
import { connectFirst } from './tls.js';

/** Stores in other schemas of the database share it, and a needless wake-up does no harm. */
export const WORK_CHANNEL = 'holdpoint_work';

const RECONNECT_MILLISECONDS = 1000;

/**
 * Calls `wake` on each notice of work, and after each connection, since notices in between were lost.
 * Without a session of its own it cannot listen, and workers find work by looking once a second.
 */
export async function listenForWork(
  address: PostgresAddress,
  wake: () => void,
): Promise<() => Promise<void>> {
  const stopped = new AbortController();
  let client: pg.Client | undefined;

  async function listen(way: pg.ClientConfig): Promise<{ lost: Promise<unknown> }> {
    stopped.signal.throwIfAborted();
    void client?.end().catch(() => undefined);
    const current = new pg.Client(way);
    client = current;
    const lost = new Promise((resolve) => current.on('error', resolve).on('end', () => resolve(undefined)));
    current.on('notification', wake);
    async function start(): Promise<void> {
      await current.connect();
      if (await ownsSession(current, address)) await current.query(`LISTEN ${WORK_CHANNEL}`);
      else stopped.abort();
    }
    await Promise.race([start(), lost.then(() => Promise.reject(new Error('the connection was lost')))]);
    wake();
    return { lost: stopped.signal.aborted ? Promise.resolve() : lost };
  }

  const connect = (): Promise<{ lost: Promise<unknown> }> =>
    connectFirst(address.ways, listen).catch(() => ({ lost: Promise.resolve() }));

  async function keepListening(first: Promise<unknown>): Promise<void> {
    for (let lost = first; ; { lost } = await connect()) {
      await lost;
      void client?.end().catch(() => undefined);
      await sleep(RECONNECT_MILLISECONDS, undefined, { signal: stopped.signal });
    }
  }

  keepListening((await connect()).lost).catch(() => undefined);
  return async () => {
    stopped.abort();
    await client?.end().catch(() => undefined);
  };
}
