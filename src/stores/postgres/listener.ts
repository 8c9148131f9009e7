import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import type { PostgresAddress } from './pool.js';

/** Stores in other schemas of the database share it, and a needless wake-up does no harm. */
export const WORK_CHANNEL = 'holdpoint_work';

const RECONNECT_MILLISECONDS = 1000;

/** Calls `wake` on each notice of work, and after each connection, since notices in between were lost. */
export async function listenForWork(
  { url, connectMilliseconds }: PostgresAddress,
  wake: () => void,
): Promise<() => Promise<void>> {
  const stopped = new AbortController();
  let client: pg.Client | undefined;

  async function connect(): Promise<{ lost: Promise<unknown> }> {
    const current = new pg.Client({
      connectionString: url,
      connectionTimeoutMillis: connectMilliseconds,
      fallback_application_name: 'holdpoint',
      keepAlive: true,
    });
    client = current;
    const lost = new Promise((resolve) => current.on('error', resolve).on('end', () => resolve(undefined)));
    current.on('notification', wake);
    try {
      await Promise.race([lost, current.connect().then(() => current.query(`LISTEN ${WORK_CHANNEL}`))]);
      wake();
      return { lost };
    } catch {
      return { lost: Promise.resolve() };
    }
  }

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
