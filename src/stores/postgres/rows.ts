import type pg from 'pg';
import type { RecordKey } from '../../core/state.js';
import type { Picking } from '../claims.js';
import type { Batch } from '../durable.js';
import { type Row, slotName } from '../workspace.js';

// A row that does not exist cannot be locked, so a missing one is made, with no body. The update changes
// nothing: it takes the lock and returns the latest body. One order for all rules out deadlocks.
const LOCK = {
  name: 'holdpoint_lock',
  text: `INSERT INTO holdpoint_records AS record (kind, id)
    SELECT kind, id FROM unnest($1::text[], $2::text[]) AS key (kind, id)
    ORDER BY kind COLLATE "C", id COLLATE "C"
    ON CONFLICT (kind, id) DO UPDATE SET shelf = record.shelf
    RETURNING kind, id, body`,
};

const WRITE = {
  name: 'holdpoint_write',
  text: `WITH kept AS (
      INSERT INTO holdpoint_records (kind, id, body, shelf, rank)
      SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::text[])
      ON CONFLICT (kind, id) DO UPDATE SET body = excluded.body, shelf = excluded.shelf, rank = excluded.rank
    ), removed AS (
      DELETE FROM holdpoint_records WHERE (kind, id) IN (SELECT * FROM unnest($6::text[], $7::text[]))
    )
    INSERT INTO holdpoint_audit (plan, seq, origin, entry, hash)
    SELECT plan, seq, origin, entry, hash
    FROM unnest($8::text[], $9::bigint[], $10::text[], $11::text[], $12::text[])
      WITH ORDINALITY AS link (plan, seq, origin, entry, hash, place)
    ORDER BY place`,
};

const PICK = {
  name: 'holdpoint_pick',
  text: `SELECT kind, id, body FROM holdpoint_records WHERE kind = $1 AND shelf = $2 AND rank > $3 AND rank < $4
    ORDER BY rank LIMIT $5 FOR UPDATE SKIP LOCKED`,
};

function columns<T>(items: readonly T[], ...names: (keyof T)[]): unknown[][] {
  return names.map((name) => items.map((item) => item[name]));
}

/** PostgreSQL's text has no NUL, and half a surrogate pair would arrive as another character. */
export function isStorable(id: string): boolean {
  return id.isWellFormed() && !id.includes('\0');
}

export type LockedRow = Pick<Row, 'kind' | 'id' | 'body'>;

/** Locks `keys`, which must be distinct. A row with no body must be written or removed before the commit. */
export async function lockRows(
  client: pg.ClientBase,
  keys: readonly RecordKey[],
): Promise<Map<string, LockedRow>> {
  const { rows } = await client.query<LockedRow>({ ...LOCK, values: columns(keys, 'kind', 'id') });
  return new Map(rows.map((row) => [slotName(row.kind, row.id), row]));
}

/** Locks the first rows of a shelf that no other transaction has. */
export async function pickRows(
  client: pg.ClientBase,
  { kind, shelf, after, before, limit }: Picking,
): Promise<LockedRow[]> {
  return (await client.query<LockedRow>({ ...PICK, values: [kind, shelf, after, before, limit] })).rows;
}

export async function writeBatch(client: pg.ClientBase, { rows, links }: Batch): Promise<void> {
  const kept = rows.filter(({ body }) => body !== null);
  const removed = rows.filter(({ body }) => body === null);
  const values = [
    ...columns(kept, 'kind', 'id', 'body', 'shelf', 'rank'),
    ...columns(removed, 'kind', 'id'),
    ...columns(links, 'plan', 'seq', 'origin', 'entry', 'hash'),
  ];
  await client.query({ ...WRITE, values });
}
