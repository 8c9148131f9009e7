import type { Database } from './connect.js';
import type { Kind } from '../../core/state.js';
import type { ListQuery } from '../../engine/store.js';
import { wakesWorkers } from '../../engine/tasks/queue.js';
import type { Batch, DurableStore } from '../durable.js';
import { GroupCommit } from '../group-commit.js';
import { parseRecord, slotName } from '../workspace.js';
import { connect, disconnect, whenFree } from './connect.js';
import { groupsOn } from './group.js';
import { queriesOn } from './queries.js';
import { Rows } from './rows.js';
import { sharedReads } from './shared-reads.js';

const WATCH_MILLISECONDS = 50;

function storeOn(path: string, database: Database): DurableStore {
  const watchers = new Set<() => void>();
  const run = <T>(work: () => T): Promise<T> => whenFree(path, work);
  const queries = queriesOn(database);
  const read = sharedReads(database);
  const rows = new Rows(database);
  const commit = groupsOn(database, rows);
  const groups = new GroupCommit(async (jobs) => {
    const { results, written } = await run(() => commit(jobs));
    if (watchers.size > 0 && written.some(wakesWorkers)) for (const wake of watchers) wake();
    return results;
  });

  async function fill(batches: () => AsyncIterable<Batch>): Promise<boolean> {
    await run(() => database.exec('BEGIN IMMEDIATE'));
    try {
      if (!(await run(queries.isEmpty))) return false;
      for await (const batch of batches()) {
        rows.forget();
        await run(() => rows.write(batch));
      }
      await run(() => database.exec('COMMIT'));
      return true;
    } finally {
      rows.forget();
      if (database.isTransaction) database.exec('ROLLBACK');
    }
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
    async get<K extends Kind>(kind: K, id: string) {
      const body = await read(slotName(kind, id), () => queries.body(kind, id));
      return body === undefined ? undefined : parseRecord<K>(body);
    },
    async list<K extends Kind>(kind: K, query: ListQuery) {
      const bodies = await read(kind + JSON.stringify(query), () => queries.bodies(kind, query));
      return bodies.map(parseRecord<K>);
    },
    readAudit: (query) => run(() => queries.links(query)),
    fill,
    async close() {
      await groups.close();
      await read('those under way', () => undefined).catch(() => undefined);
      disconnect(database);
    },
  };
}

export async function openSqliteStore(path: string): Promise<DurableStore> {
  const database = await connect(path);
  return whenFree(path, () => storeOn(path, database));
}
