import type pg from 'pg';
import { USAGE_FIELDS } from '../../core/calls/usage.js';
import { sha256 } from '../../core/hash.js';
import { type Query, readsOn, type RunQuery, type StoreReads } from '../queries.js';
import { onConflict, type RowWrites, type SqlRow, type SqlValue, type TableName, TABLES } from '../tables.js';
import { preparedOn } from './session.js';

const prepared = new Map<string, { name: string; text: string }>();

export async function runQuery(client: pg.ClientBase, [text, ...values]: Query): Promise<SqlRow[]> {
  let count = 0;
  const statement = prepared.get(text) ?? {
    // Named after its text, so that processes which share a pooler's session by mistake cannot run each other's.
    name: `holdpoint_query_${sha256(text).slice(0, 32)}`,
    text: text.replaceAll('?', () => `$${++count}`),
  };
  prepared.set(text, statement);
  return (await client.query<SqlRow>(preparedOn(client, { ...statement, values }))).rows;
}

export const postgresReads = (run: RunQuery): StoreReads => readsOn(run, 'sum(cost)');

const TYPES = new Map([
  ...['cost', ...USAGE_FIELDS].map((column) => [column, 'numeric'] as const),
  ...Object.entries({ at: 'bigint', seq: 'bigint', calls: 'bigint', estimated: 'boolean' }),
]);

/** Writes all the rows in one statement, and so in one round trip. Each column goes as an array. */
export async function writeRows(client: pg.ClientBase, writes: RowWrites): Promise<void> {
  const values: unknown[] = [];
  function select(columns: readonly string[], rows: SqlValue[][]): string {
    const arrays = columns.map(
      (column, index) => `$${values.push(rows.map((row) => row[index]))}::${TYPES.get(column) ?? 'text'}[]`,
    );
    return `SELECT * FROM unnest(${arrays.join()})`;
  }
  const steps: string[] = [];
  for (const [name, table] of Object.entries(TABLES)) {
    const { put, remove } = writes[name as TableName];
    const columns = [...table.key, ...table.rest];
    if (put.length > 0)
      steps.push(
        `put_${name} AS (INSERT INTO holdpoint_${name} (${columns.join()}) ${select(columns, put)} ${onConflict(table)})`,
      );
    if (remove.length > 0)
      steps.push(
        `remove_${name} AS (DELETE FROM holdpoint_${name} WHERE (${table.key.join()}) IN (${select(table.key, remove)}))`,
      );
  }
  // A prepared statement's name stands for its text, so it says which steps there are.
  const shape = Object.values(writes).map(
    ({ put, remove }) => Math.sign(put.length) + 2 * Math.sign(remove.length),
  );
  if (steps.length > 0)
    await client.query(
      preparedOn(client, {
        name: `holdpoint_write_${shape.join('')}`,
        text: `WITH ${steps.join()} SELECT`,
        values,
      }),
    );
}
