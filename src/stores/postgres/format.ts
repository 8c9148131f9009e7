import type pg from 'pg';
import { StoreUnavailableError } from '../../engine/store.js';
import { type Migration, pendingMigrations } from '../migrations/index.js';
import { rowsOf } from '../tables.js';
import { postgresReads, runQuery, writeRows } from './sql.js';
import { begin } from './transaction.js';

// "HLDP", which tells our advisory locks from other programs'.
const LOCK_CLASS = 0x484c4450;
const DAY_MILLISECONDS = 86_400_000;
const SET_TIMES = `UPDATE holdpoint_audit SET at = (value ->> 1)::bigint FROM json_array_elements(?::json)
  WHERE position = (value ->> 0)::bigint`;

/** The store's format, which is 0 where there is no store yet. */
export async function formatOf(client: pg.ClientBase): Promise<number> {
  // Not to_regclass, whose cache can miss a table that was made while we waited for the lock.
  const table = await client.query(
    "SELECT FROM pg_tables WHERE tablename = 'holdpoint_format' AND schemaname = ANY (current_schemas(false))",
  );
  if (table.rowCount === 0) return 0;
  const { rows } = await client.query<{ version: number }>('SELECT version FROM holdpoint_format');
  return rows[0]?.version ?? 0;
}

async function checkEncoding(client: pg.ClientBase, store: string): Promise<void> {
  const { rows } = await client.query<{ server_encoding: string }>('SHOW server_encoding');
  const encoding = rows[0]?.server_encoding;
  // SQL_ASCII keeps whatever bytes it is given.
  if (encoding === 'UTF8' || encoding === 'SQL_ASCII') return;
  throw new StoreUnavailableError(
    `The store ${store} has the encoding ${encoding}, which cannot keep all text. Use a UTF8 database.`,
  );
}

/** Brings the store to the current format. One that is up to date is only read. Safe to repeat. */
export async function migrate(
  client: pg.ClientBase,
  store: string,
  migrations?: readonly Migration[],
): Promise<void> {
  if (pendingMigrations(store, await formatOf(client), migrations).length === 0) return;
  await checkEncoding(client, store);
  await begin(client);
  await client.query('SELECT pg_advisory_xact_lock($1, hashtext(current_schema()))', [LOCK_CLASS]);
  // Asked again under the lock, as another process may have got there first.
  const pending = pendingMigrations(store, await formatOf(client), migrations);
  for (const { postgres } of pending) {
    // On a large store one statement can outlast the usual time limits.
    const text = `SET LOCAL statement_timeout = 0; ${postgres}; UPDATE holdpoint_format SET version = version + 1`;
    await client.query({ text, query_timeout: DAY_MILLISECONDS } as pg.QueryConfig);
  }
  for (const { fill } of pending) {
    await fill?.({
      ...postgresReads((query) => runQuery(client, query)),
      write: (changes) => writeRows(client, rowsOf({ changes, links: [] })),
      setAuditTimes: (pairs) => runQuery(client, [SET_TIMES, pairs]),
    });
  }
  await client.query('COMMIT');
}
