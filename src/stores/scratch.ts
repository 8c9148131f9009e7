import type { Kind } from '../core/state.js';
import type { Scratch } from '../engine/replay/replay.js';
import type { Transaction } from '../engine/store.js';
import { type AnyRecord, Workspace } from './workspace.js';

// With no name, SQLite makes a temporary file that goes with its process, however that ends. Nothing here is ever
// committed, indexed or waited for.
const SET_UP =
  'PRAGMA journal_mode = OFF; CREATE TABLE records (name TEXT PRIMARY KEY, data TEXT) STRICT; BEGIN';

/** Lends `work` an empty state on disk, for records that may not fit in memory. */
export async function withScratch<T>(work: (scratch: Scratch) => Promise<T>): Promise<T> {
  const { DatabaseSync } = await import('@photostructure/sqlite');
  const { whenFree } = await import('./sqlite/database.js');
  const database = new DatabaseSync('');
  database.exec(SET_UP);
  const select = database.prepare('SELECT data FROM records WHERE name = ?');
  const put = database.prepare('REPLACE INTO records VALUES (?, ?)');
  const remove = database.prepare('DELETE FROM records WHERE name = ?');

  function read(kind: Kind, id: string): AnyRecord | undefined {
    const row = select.get(`${kind}:${id}`) as { data: string } | undefined;
    return row && (JSON.parse(row.data) as AnyRecord);
  }

  async function transact<R>(_keys: unknown, decide: (transaction: Transaction) => R): Promise<R> {
    const workspace = new Workspace(read);
    const result = workspace.run(decide);
    await whenFree('in the temporary folder', () => {
      for (const { kind, id, before, after } of workspace.writes().changes) {
        if (after) put.run(`${kind}:${id}`, JSON.stringify(after));
        else if (before) remove.run(`${kind}:${id}`);
      }
    });
    return result;
  }
  return work({ transact }).finally(() => database.close());
}
