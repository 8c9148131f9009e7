import type pg from 'pg';
import { USAGE_FIELDS } from '../../core/calls/usage.js';
import { sha256 } from '../../core/hash.js';
import { readsOn, type RunQuery, type StoreReads } from '../queries.js';
import { onConflict, type RowWrites, type SqlRow, type SqlValue, type TableName, TABLES } from '../tables.js';
import { isOwnSession } from './session.js';

const prepared = new Map<string, { name: string; text: string }>();

/** Runs a statement that is written with `?` for each value. `purpose` starts its name, which the server's log shows. */
export async function runQuery(
  client: pg.ClientBase,
  [text, ...values]: readonly [string, ...(SqlValue | SqlValue[])[]],
  purpose = 'query',
): Promise<SqlRow[]> {
  let count = 0;
  const statement = prepared.get(text) ?? {
    // Named after its text, so that processes which share a pooler's session by mistake cannot run each other's.
    name: `holdpoint_${purpose}_${sha256(text).slice(0, 32)}`,
    text: text.replaceAll('?', () => `$${++count}`),
  };
  prepared.set(text, statement);
  const name = isOwnSession(client) ? statement.name : undefined;
  return (await client.query<SqlRow>({ name, text: statement.text, values })).rows;
}

export const postgresReads = (run: RunQuery): StoreReads => readsOn(run, 'sum(cost)');

const TYPES = new Map([
  ...['cost', ...USAGE_FIELDS].map((column) => [column, 'numeric'] as const),
  ...Object.entries({ at: 'bigint', seq: 'bigint', calls: 'bigint', estimated: 'boolean' }),
]);

/** Writes all the rows in one statement, and so in one round trip. Each column goes as an array. */
export async function writeRows(client: pg.ClientBase, writes: RowWrites): Promise<void> {
  const values: SqlValue[][] = [];
  function select(columns: readonly string[], rows: SqlValue[][]): string {
    values.push(...columns.map((_, index) => rows.map((row) => row[index] ?? null)));
    return `SELECT * FROM unnest(${columns.map((column) => `?::${TYPES.get(column) ?? 'text'}[]`).join()})`;
  }
  const steps: string[] = [];
  for (const [name, table] of Object.entries(TABLES)) {
    const { put, remove } = writes[name as TableName];
    const [target, columns] = [`holdpoint_${name}`, [...table.key, ...table.rest]];
    if (put.length > 0)
      steps.push(`INSERT INTO ${target} (${columns.join()}) ${select(columns, put)} ${onConflict(table)}`);
    if (remove.length > 0)
      steps.push(`DELETE FROM ${target} WHERE (${table.key.join()}) IN (${select(table.key, remove)})`);
  }
  const text = `WITH ${steps.map((step, index) => `step_${index} AS (${step})`).join()} SELECT`;
  if (steps.length > 0) await runQuery(client, [text, ...values], 'write');
}
