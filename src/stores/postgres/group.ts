import type pg from 'pg';
import type { RecordKey } from '../../core/state.js';
import { StoreUnavailableError } from '../../engine/store.js';
import { claimsOf, type StoreJob, type JobResult, runJobs } from '../group-commit.js';
import { listQuery } from '../queries.js';
import { RecordMap } from '../record-map.js';
import { chargeOf, recordOf, rowsOf, type SqlRow } from '../tables.js';
import { type AnyRecord, isStorable, wakesWorkers, Workspace } from '../workspace.js';
import { WORK_CHANNEL } from './listener.js';
import type { ConnectionPool } from './pool.js';
import { runQuery, writeRows } from './sql.js';
import { begin, commit } from './transaction.js';

/** The records that this transaction has locked. One that does not exist is undefined. */
type LockedRecords = RecordMap<AnyRecord | undefined>;

// A round finds at least the next record of a chain, such as a plan's next ancestor.
const ROUNDS = 100;

// A row that does not exist cannot be locked, so a placeholder is made, with no data. The update changes
// nothing: it takes the lock and returns the latest data. One order for all rules out deadlocks.
const LOCK = `INSERT INTO holdpoint_records AS record (kind, id)
  SELECT kind, id FROM unnest(?::text[], ?::text[]) AS key (kind, id)
  ORDER BY kind COLLATE "C", id COLLATE "C"
  ON CONFLICT (kind, id) DO UPDATE SET data = record.data
  RETURNING kind, id, data`;
const READ_CHARGES = 'SELECT * FROM holdpoint_charges WHERE id = ANY (?)';

/** Locks and reads `keys` into `locked`. Gives the placeholders, which must be filled or removed before the commit. */
async function lock(
  client: pg.ClientBase,
  keys: Iterable<RecordKey>,
  locked: LockedRecords,
): Promise<RecordKey[]> {
  const wanted: RecordKey[] = [];
  for (const key of keys) {
    if (locked.of(key.kind).has(key.id) || !isStorable(key.id)) continue;
    locked.of(key.kind).set(key.id, undefined);
    if (!key.isNew) wanted.push(key);
  }
  if (wanted.length === 0) return [];
  const query = [LOCK, wanted.map(({ kind }) => kind), wanted.map(({ id }) => id)] as const;
  const rows = (await runQuery(client, query, 'lock')) as (SqlRow & RecordKey)[];
  // A charge lives in its own table, so its placeholder is its lock.
  const charges = wanted.filter(({ kind }) => kind === 'charge').map(({ id }) => id);
  for (const row of charges.length > 0 ? await runQuery(client, [READ_CHARGES, charges]) : [])
    locked.of('charge').set(String(row.id), chargeOf(row));
  for (const row of rows) if (row.data !== null) locked.of(row.kind).set(row.id, recordOf(row.kind, row));
  return rows.filter(({ data }) => data === null);
}

/** Locks, for each claim, the first records that no other transaction has. */
async function lockClaimed(
  client: pg.ClientBase,
  jobs: readonly StoreJob[],
  locked: LockedRecords,
): Promise<{ found: Map<StoreJob, string[]>; needed: RecordKey[] }> {
  const found = new Map<StoreJob, string[]>();
  const needed: RecordKey[] = [];
  for (const [job, claim] of claimsOf(jobs)) {
    const [text, ...values] = listQuery(claim.kind, claim);
    // Locking the entry too passes over a record that has left the index since the query began.
    const rows = await runQuery(client, [`${text} FOR UPDATE OF record, entry SKIP LOCKED`, ...values]);
    const records = rows.map((row) => recordOf(claim.kind, row));
    const ids = records.map(({ id }) => id);
    found.set(job, ids);
    for (const record of records) {
      locked.of(claim.kind).set(record.id, record);
      needed.push(...claim.keysOf(record));
    }
  }
  return { found, needed };
}

/** Runs a group of jobs as one transaction, starting again until all that they touch is locked. */
export async function commitGroup(
  client: pg.ClientBase,
  jobs: readonly StoreJob[],
  readers: ConnectionPool,
): Promise<JobResult[]> {
  const keys = jobs.flatMap((job) => job.keys);
  const giveUp = (): never => {
    throw new StoreUnavailableError(
      `The store ${readers.name} could not lock what a decision needs: it asked for another record in each of ${ROUNDS} rounds. Try again.`,
    );
  };

  for (let round = 1; round <= ROUNDS + 1; round++) {
    const transaction = await begin(client);
    const locked: LockedRecords = new RecordMap();
    // What a round claims is its own: by the next, another worker may have it.
    const { found, needed } = await lockClaimed(client, jobs, locked);
    const placeholders = await lock(client, [...keys, ...needed], locked);

    const missed: RecordKey[] = [];
    const workspace = new Workspace((kind, id) => {
      // In the last rounds a miss throws inside its decision, which then fails alone.
      if (!locked.of(kind).has(id)) missed.push(round < ROUNDS ? { kind, id } : giveUp());
      return locked.of(kind).get(id);
    });
    const results = runJobs(workspace, jobs, found);
    const writes = workspace.writes();
    // The plan's lock is what makes the positions of its links rise.
    for (const { plan } of writes.links)
      if (!locked.of('plan').has(plan)) missed.push({ kind: 'plan', id: plan });

    if (missed.length === 0 && writes.changes.length + writes.links.length > 0) {
      const rows = rowsOf(writes);
      const written = new RecordMap<true>();
      for (const { kind, id } of writes.changes) written.of(kind).set(id, true);
      for (const { kind, id } of placeholders)
        if (kind === 'charge' || !written.of(kind).has(id)) rows.records.remove.push([kind, id]);
      await writeRows(client, rows);
      if (wakesWorkers(writes)) await client.query(`NOTIFY ${WORK_CHANNEL}`);
      await commit(client, transaction, readers);
      return results;
    }
    await client.query('ROLLBACK');
    if (missed.length === 0) return results;
    for (const key of missed) keys.push(key);
  }
  return giveUp();
}
