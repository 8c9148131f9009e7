import type pg from 'pg';
import { StoreUnavailableError } from '../../engine/store.js';
import { copyContents } from '../copy.js';
import { MIGRATIONS } from '../migrations/index.js';
import { openDurableStore } from '../open.js';
import { formatOf } from './format.js';
import { connectOnce } from './pool.js';
import { localLimits } from './session.js';
import { postgresReads, runQuery } from './sql.js';

async function copySnapshot(
  client: pg.ClientBase,
  store: string,
  to: string,
  signal?: AbortSignal,
): Promise<void> {
  // Every read sees the same moment, and locks no row. The transaction idles while the file is checked.
  await client.query(`BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; ${localLimits(client)}
    SET LOCAL idle_in_transaction_session_timeout = '1h'`);
  const format = await formatOf(client);
  if (format !== MIGRATIONS.length) {
    throw new StoreUnavailableError(
      `The store ${store} has format ${format}, and this Holdpoint can back up only format ${MIGRATIONS.length} from PostgreSQL. It was left as it is. Use pg_dump.`,
    );
  }
  const source = postgresReads((query) => {
    signal?.throwIfAborted();
    return runQuery(client, query);
  });
  const target = await openDurableStore(to);
  const copied = await copyContents(source, target).finally(() => target.close());
  if (!copied.ok) throw new StoreUnavailableError(copied.error.message);
  // The file is whole, so a connection that is lost now must not start it again.
  await client.query('ROLLBACK').catch(() => undefined);
}

/** Writes the store into the empty file `to`, as a SQLite store. */
export async function snapshotPostgres(url: string, to: string, signal?: AbortSignal): Promise<void> {
  await connectOnce(url, (client, store) => copySnapshot(client, store, to, signal));
}
