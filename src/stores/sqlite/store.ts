import type Database from 'better-sqlite3';
import type { Kind, Records } from '../../engine/records.js';
import type { AuditLink, ListQuery, StoredLink } from '../../engine/store.js';
import { wakesWorkers } from '../../engine/tasks/shelves.js';
import { pickingsOf } from '../claims.js';
import type { Batch, DurableStore } from '../durable.js';
import { GroupCommit, type Job, runJobs } from '../group-commit.js';
import { LAST_TEXT, parseRecord, type Row, Workspace } from '../workspace.js';
import { connect, whenFree } from './connect.js';
import { sharedReads } from './shared-reads.js';

// With a bare parameter in a range or a limit, SQLite plans the statement afresh for every value.
const ON_SHELF = 'shelf = ? AND rank > +? AND rank < +? ORDER BY rank LIMIT +?';
const WATCH_MILLISECONDS = 50;

function storeOn(database: Database.Database): DurableStore {
  const watchers = new Set<() => void>();
  const bodies = (sql: string): Database.Statement<unknown[], string> =>
    database.prepare<unknown[], string>(`SELECT body FROM records WHERE kind = ? AND ${sql}`).pluck();
  const links = (sql: string): Database.Statement<unknown[], StoredLink> =>
    database.prepare(`SELECT position, plan, seq, origin, entry, hash FROM audit WHERE ${sql} LIMIT ?`);

  const select = bodies('id = ?');
  const byId = bodies('id > +? AND id < +? ORDER BY id LIMIT +?');
  const byRank = bodies(ON_SHELF);
  const idsByRank = database
    .prepare<unknown[], string>(`SELECT id FROM records WHERE kind = ? AND ${ON_SHELF}`)
    .pluck();
  const allLinks = links('position > ? ORDER BY position');
  const planLinks = links('plan = ? AND seq > ? ORDER BY seq');
  const remove = database.prepare<Row>('DELETE FROM records WHERE kind = :kind AND id = :id');
  const upsert = database.prepare<Row>(
    `INSERT INTO records (kind, id, body, shelf, rank) VALUES (:kind, :id, :body, :shelf, :rank)
     ON CONFLICT DO UPDATE SET body = excluded.body, shelf = excluded.shelf, rank = excluded.rank`,
  );
  const append = database.prepare<AuditLink>(
    'INSERT INTO audit (plan, seq, origin, entry, hash) VALUES (:plan, :seq, :origin, :entry, :hash)',
  );

  const anything = database.prepare('SELECT 1 FROM records UNION ALL SELECT 1 FROM audit LIMIT 1');

  function write({ rows, links }: Batch): void {
    for (const row of rows) (row.body === null ? remove : upsert).run(row);
    for (const link of links) append.run(link);
  }

  const commit = database.transaction((jobs: readonly Job[]) => {
    const workspace = new Workspace((kind, id) => select.get(kind, id));
    const picked = [...pickingsOf(jobs)].map(
      ([job, { kind, shelf, after, before, limit }]) =>
        [job, idsByRank.all(kind, shelf, after, before, limit)] as const,
    );
    const results = runJobs(workspace, jobs, new Map(picked));
    const rows = workspace.rows();
    write({ rows, links: workspace.links });
    if (watchers.size > 0 && rows.some(wakesWorkers)) for (const wake of watchers) wake();
    return results;
  });
  const run = <T>(work: () => T): Promise<T> => whenFree(database.name, work);
  const read = sharedReads(database);
  const groups = new GroupCommit((jobs) => run(() => commit.immediate(jobs)));

  async function fill(batches: () => AsyncIterable<Batch>): Promise<boolean> {
    await run(() => database.exec('BEGIN IMMEDIATE'));
    try {
      if (await run(() => anything.get())) return false;
      for await (const batch of batches()) await run(() => write(batch));
      await run(() => database.exec('COMMIT'));
      return true;
    } finally {
      if (database.inTransaction) database.exec('ROLLBACK');
    }
  }

  function list<K extends Kind>(
    kind: K,
    { shelf, after = '', before = LAST_TEXT, limit }: ListQuery,
  ): Records[K][] {
    const found =
      shelf === undefined
        ? byId.all(kind, after, before, limit)
        : byRank.all(kind, shelf, after, before, limit);
    return found.map(parseRecord<K>);
  }

  /** SQLite tells nobody of another process's commit, but a counter in shared memory shows one. */
  function watch(wake: () => void): () => Promise<void> {
    let seen: unknown;
    async function look(): Promise<void> {
      const version = await run(() => database.pragma('data_version', { simple: true }));
      if (version !== seen) wake();
      seen = version;
    }
    const timer = setInterval(() => void look().catch(() => undefined), WATCH_MILLISECONDS).unref();
    watchers.add(wake);
    return () => {
      watchers.delete(wake);
      return Promise.resolve(clearInterval(timer));
    };
  }

  return {
    transact: groups.transact,
    claim: groups.claim,
    watch: (wake) => Promise.resolve(watch(wake)),
    get: <K extends Kind>(kind: K, id: string) => read(() => select.all(kind, id).map(parseRecord<K>)[0]),
    list: (kind, query) => read(() => list(kind, query)),
    readAudit: ({ plan, after, limit }) =>
      run(() => (plan === undefined ? allLinks.all(after, limit) : planLinks.all(plan, after, limit))),
    fill,
    async close() {
      await groups.close();
      await read(() => undefined).catch(() => undefined);
      database.close();
    },
  };
}

export async function openSqliteStore(path: string): Promise<DurableStore> {
  const database = await connect(path);
  return whenFree(path, () => storeOn(database));
}
