import { setTimeout as sleep } from 'node:timers/promises';
import type pg from 'pg';
import { describeError } from '../../core/errors.js';
import { StoreUnavailableError } from '../../engine/store.js';
import type { ConnectionPool } from './pool.js';
import { localLimits } from './session.js';

/** What is needed to ask, on another connection, how a transaction ended. */
export interface TransactionId {
  readonly xid: string;
  readonly run: string;
}

type CommitStatus = 'committed' | 'aborted' | 'in progress' | 'unknown';

// Changes with a restart, a failover or a crash, after which a server may hand out the same id again.
const SERVER_RUN = `(SELECT concat(extract(epoch FROM pg_postmaster_start_time()), '/', extract(epoch FROM stats_reset))
  FROM pg_stat_bgwriter)`;

// Row locks give the isolation, and each must see the latest row. Only remote_apply is stronger than on.
const BEGIN = 'BEGIN ISOLATION LEVEL READ COMMITTED;';
const IDENTIFY = `SELECT pg_current_xact_id()::text AS xid, ${SERVER_RUN} AS run,
    CASE WHEN current_setting('synchronous_commit') <> 'remote_apply'
      THEN set_config('synchronous_commit', 'on', true) END`;

const ASK = `SELECT pg_xact_status($1::xid8) AS status, ${SERVER_RUN} AS run`;

// The server may not have noticed that our connection is gone, and would keep its locks.
const END_ABANDONED = `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
  WHERE backend_xid = $1::xid8::xid AND state = 'idle in transaction'`;

export async function begin(client: pg.ClientBase): Promise<TransactionId> {
  // The driver answers several statements with a result for each, which its types do not say.
  const results = (await client.query(
    BEGIN + localLimits(client) + IDENTIFY,
  )) as unknown as pg.QueryResult<TransactionId>[];
  const id = results.at(-1)?.rows[0];
  if (!id) throw new Error('the server gave no transaction id');
  return id;
}

async function askStatus(client: pg.ClientBase, { xid, run }: TransactionId): Promise<CommitStatus> {
  const [answer] = (await client.query<{ status: CommitStatus | null; run: string }>(ASK, [xid])).rows;
  // If ours had committed, its id would have been neither aborted nor given to another.
  if (answer?.status === 'aborted') return 'aborted';
  if (answer?.run !== run) return 'unknown';
  if (answer.status === 'in progress') await client.query(END_ABANDONED, [xid]);
  return answer.status ?? 'unknown';
}

async function finalStatus(id: TransactionId, readers: ConnectionPool): Promise<CommitStatus> {
  const deadline = performance.now() + readers.connectMilliseconds;
  for (;;) {
    const status = await readers
      .run((client) => askStatus(client, id))
      .catch((): CommitStatus => 'in progress');
    if (status !== 'in progress') return status;
    if (performance.now() > deadline) return 'unknown';
    await sleep(50);
  }
}

/**
 * Returns only if the transaction is committed. When the answer is lost, a connection of `readers` asks what happened:
 * the driver's error is thrown if nothing did, and a StoreUnavailableError if there is no telling.
 */
export async function commit(
  client: pg.ClientBase,
  id: TransactionId,
  readers: ConnectionPool,
): Promise<void> {
  try {
    await client.query('COMMIT');
  } catch (cause) {
    const status = await finalStatus(id, readers);
    if (status === 'committed') return;
    if (status === 'aborted') throw cause;
    throw new StoreUnavailableError(
      `The store ${readers.name} did not confirm a write: ${describeError(cause)}. All of it or none of it was kept. Check which, once the server is back, before repeating it.`,
      { cause },
    );
  }
}
