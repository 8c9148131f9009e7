import { setTimeout as sleep } from 'node:timers/promises';
import type pg from 'pg';
import { describeError } from '../../core/errors.js';
import { StoreUnavailableError } from '../../engine/store.js';
import type { Connections } from './connections.js';

/** What is needed to ask, on another connection, how a transaction ended. */
export interface Ticket {
  readonly xid: string;
  readonly run: string;
}

type Fate = 'committed' | 'aborted' | 'in progress' | 'unknown';

// Changes with a restart, a failover or a crash, after which a server may hand out the same id again.
const SERVER_RUN = `(SELECT concat(extract(epoch FROM pg_postmaster_start_time()), '/', extract(epoch FROM stats_reset))
  FROM pg_stat_bgwriter)`;

// Row locks give the isolation, and each must see the latest row. Only remote_apply is stronger than on.
const BEGIN = `BEGIN ISOLATION LEVEL READ COMMITTED;
  SELECT pg_current_xact_id()::text AS xid, ${SERVER_RUN} AS run,
    CASE WHEN current_setting('synchronous_commit') <> 'remote_apply'
      THEN set_config('synchronous_commit', 'on', true) END`;

const ASK = `SELECT pg_xact_status($1::xid8) AS status, ${SERVER_RUN} AS run`;

// The server may not have noticed that our connection is gone, and would keep its locks.
const END_ABANDONED = `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
  WHERE backend_xid = $1::xid8::xid AND state = 'idle in transaction'`;

export async function begin(client: pg.ClientBase): Promise<Ticket> {
  // The driver answers several statements with a result for each, which its types do not say.
  const results = (await client.query(BEGIN)) as unknown as pg.QueryResult<Ticket>[];
  const ticket = results[1]?.rows[0];
  if (!ticket) throw new Error('the server gave no transaction id');
  return ticket;
}

async function ask(client: pg.ClientBase, { xid, run }: Ticket): Promise<Fate> {
  const [answer] = (await client.query<{ status: Fate | null; run: string }>(ASK, [xid])).rows;
  // If ours had committed, its id would have been neither aborted nor given to another.
  if (answer?.status === 'aborted') return 'aborted';
  if (answer?.run !== run) return 'unknown';
  if (answer.status === 'in progress') await client.query(END_ABANDONED, [xid]);
  return answer.status ?? 'unknown';
}

async function fateOf(ticket: Ticket, witness: Connections): Promise<Fate> {
  const deadline = performance.now() + witness.connectMilliseconds;
  for (;;) {
    const fate = await witness.run((client) => ask(client, ticket)).catch((): Fate => 'in progress');
    if (fate !== 'in progress') return fate;
    if (performance.now() > deadline) return 'unknown';
    await sleep(50);
  }
}

/**
 * Returns only if the transaction is committed. When the answer is lost, `witness` is asked what happened:
 * the driver's error is thrown if nothing did, and a StoreUnavailableError if there is no telling.
 */
export async function commit(client: pg.ClientBase, ticket: Ticket, witness: Connections): Promise<void> {
  try {
    await client.query('COMMIT');
  } catch (cause) {
    const fate = await fateOf(ticket, witness);
    if (fate === 'committed') return;
    if (fate === 'aborted') throw cause;
    throw new StoreUnavailableError(
      `The store ${witness.name} did not confirm a write: ${describeError(cause)}. All of it or none of it was kept. Check which, once the server is back, before repeating it.`,
      { cause },
    );
  }
}
