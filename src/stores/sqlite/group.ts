import type { Kind } from '../../core/state.js';
import { claimsOf, type JobResult, runJobs, type StoreJob } from '../group-commit.js';
import { getQuery, listQuery } from '../queries.js';
import { RecordMap } from '../record-map.js';
import { recordOf, rowsOf, type RowWrites, type SqlRow } from '../tables.js';
import { type AnyRecord, Workspace, type Writes } from '../workspace.js';
import type { SqliteDatabase } from './database.js';

const MOST_ROWS_OF_A_KIND = 1000;
const LONGEST_ROW = 2000;

/** The records that this connection has lately written. A call mostly reads those, and so needs no query. */
export class LatestRows {
  #texts = new RecordMap<string>();
  #version: number | undefined;

  /** Forgets them all, unless the file is as this connection's last transaction left it. */
  begin(version: number): void {
    if (version !== this.#version) this.#texts = new RecordMap();
    // Should the transaction fail, there is no telling what it left.
    this.#version = undefined;
  }

  get(kind: Kind, id: string): SqlRow | undefined {
    const data = this.#texts.of(kind).get(id);
    return data === undefined ? undefined : { id, data };
  }

  committed(version: number, { put, remove }: RowWrites['records']): void {
    for (const [kind, id, data] of [...remove, ...put] as [Kind, string, string?][]) {
      const texts = this.#texts.of(kind);
      if (texts.size >= MOST_ROWS_OF_A_KIND) texts.clear();
      if (data !== undefined && data.length <= LONGEST_ROW) texts.set(id, data);
      else texts.delete(id);
    }
    this.#version = version;
  }
}

interface GroupRun {
  readonly results: JobResult[];
  readonly writes: Writes;
}

function runGroup(database: SqliteDatabase, latest: LatestRows, jobs: readonly StoreJob[]): GroupRun {
  // What needs no read of its own: the records that a claim has found, and ids that were just made.
  const known = new RecordMap<AnyRecord | undefined>();
  for (const { keys } of jobs)
    for (const { kind, id, isNew } of keys) if (isNew) known.of(kind).set(id, undefined);
  const found = claimsOf(jobs).map(([job, claim]) => {
    const records = database.all(listQuery(claim.kind, claim)).map((row) => recordOf(claim.kind, row));
    for (const record of records) known.of(claim.kind).set(record.id, record);
    return [job, records.map(({ id }) => id)] as const;
  });
  const faults: unknown[] = [];
  const workspace = new Workspace((kind, id) => {
    if (known.of(kind).has(id)) return known.of(kind).get(id);
    let row;
    try {
      row = latest.get(kind, id) ?? database.all(getQuery(kind, id))[0];
    } catch (fault) {
      faults.push(fault);
    }
    return row && recordOf(kind, row);
  });
  const results = runJobs(workspace, jobs, new Map(found));
  // A read that fails is the store's outage, and not the fault of the decision that made it.
  if (faults.length > 0) throw faults[0];
  return { results, writes: workspace.writes() };
}

/** Runs a group of jobs as one transaction. */
export function commitGroup(
  database: SqliteDatabase,
  latest: LatestRows,
  jobs: readonly StoreJob[],
): GroupRun {
  const { run, rows, version } = database.transact(() => {
    const version = database.version();
    latest.begin(version);
    const run = runGroup(database, latest, jobs);
    const rows = rowsOf(run.writes);
    database.write(rows);
    return { run, rows, version };
  });
  latest.committed(version, rows.records);
  return run;
}
