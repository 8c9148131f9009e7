import type pg from 'pg';
import type { Batch } from '../durable.js';
import type { Connections } from './connections.js';
import { writeBatch } from './rows.js';
import { begin, commit } from './transaction.js';

export async function fill(
  client: pg.ClientBase,
  batches: AsyncIterable<Batch>,
  witness: Connections,
): Promise<boolean> {
  const ticket = await begin(client);
  // The lock keeps the store empty for us, and the transaction idles while a large source is checked.
  await client.query(`LOCK holdpoint_records, holdpoint_audit IN EXCLUSIVE MODE;
    SET LOCAL idle_in_transaction_session_timeout = '1h'`);
  const found = await client.query(
    'SELECT FROM holdpoint_records UNION ALL SELECT FROM holdpoint_audit LIMIT 1',
  );
  if (found.rowCount !== 0) {
    await client.query('ROLLBACK');
    return false;
  }
  for await (const batch of batches) await writeBatch(client, batch);
  await commit(client, ticket, witness);
  return true;
}
