import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { describeError } from '../../core/errors.js';
import { StoreUnavailableError } from '../../engine/store.js';
import { type Migration, pendingMigrations } from '../migrations.js';

// "HLDP", which tells our files from other programs' databases.
const APPLICATION_ID = 0x484c4450;
const LOCK_WAIT_MILLISECONDS = 30_000;

const REMEDIES: Readonly<Record<string, string>> = {
  SQLITE_BUSY: 'Another process has kept it locked; end that process or try again.',
  SQLITE_FULL: 'Free some space on its disk.',
  SQLITE_NOTADB: 'Point --store at a Holdpoint store, or at a new path.',
  SQLITE_CORRUPT: 'Restore it from a backup.',
};

/** Runs `work` once the database is free. SQLite's own waiting would stall the whole process. */
export async function whenFree<T>(path: string, work: () => T): Promise<T> {
  const deadline = performance.now() + LOCK_WAIT_MILLISECONDS;
  for (;;) {
    try {
      return work();
    } catch (cause) {
      if (cause instanceof StoreUnavailableError) throw cause;
      const code = cause instanceof Database.SqliteError ? cause.code.split('_', 2).join('_') : '';
      if (code !== 'SQLITE_BUSY' || performance.now() > deadline) {
        const remedy = REMEDIES[code] ?? 'Check its path, its permissions and its disk.';
        throw new StoreUnavailableError(
          `The store ${path} cannot be used: ${describeError(cause)}. ${remedy}`,
          { cause },
        );
      }
    }
    await sleep(1 + Math.random() * 4);
  }
}

function neededMigrations(
  database: Database.Database,
  migrations?: readonly Migration[],
): readonly Migration[] {
  const isEmpty = database.prepare('SELECT 1 FROM sqlite_schema').get() === undefined;
  if (!isEmpty && database.pragma('application_id', { simple: true }) !== APPLICATION_ID) {
    throw new StoreUnavailableError(
      `${database.name} is another program's database, and was left as it is. ${REMEDIES.SQLITE_NOTADB}`,
    );
  }
  return pendingMigrations(
    database.name,
    Number(database.pragma('user_version', { simple: true })),
    migrations,
  );
}

function migrate(database: Database.Database, migrations?: readonly Migration[]): void {
  // Asked again under the write lock, as another process may have got there first.
  for (const { sqlite } of neededMigrations(database, migrations)) {
    database.exec(sqlite);
    database.pragma(`user_version = ${Number(database.pragma('user_version', { simple: true })) + 1}`);
  }
  database.pragma(`application_id = ${APPLICATION_ID}`);
}

/** Opens the file, making it if need be, and brings it to the current format. */
export function connect(path: string, migrations?: readonly Migration[]): Promise<Database.Database> {
  return whenFree(path, () => {
    mkdirSync(dirname(path), { recursive: true });
    const database = new Database(path, { timeout: 0 });
    try {
      const outdated = database.transaction(() => neededMigrations(database, migrations))().length > 0;
      database.pragma('journal_mode = WAL');
      database.pragma('synchronous = FULL');
      // Busy pages are then copied back less often. A still longer log is slow to flush while it grows.
      database.pragma('wal_autocheckpoint = 3000');
      // A withheld reply that was removed must not linger in a free page.
      database.pragma('secure_delete = ON');
      if (outdated) database.transaction(() => migrate(database, migrations)).immediate();
      return database;
    } catch (error) {
      database.close();
      throw error;
    }
  });
}
