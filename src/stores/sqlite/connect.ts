import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  DatabaseSync,
  type DatabaseSyncInstance,
  enhance,
  type EnhancedDatabaseSync,
} from '@photostructure/sqlite';
import { describeError } from '../../core/errors.js';
import { StoreUnavailableError } from '../../engine/store.js';
import { type Migration, pendingMigrations } from '../migrations.js';

export type Database = EnhancedDatabaseSync<DatabaseSyncInstance>;

// "HLDP", which tells our files from other programs' databases.
const APPLICATION_ID = 0x484c4450;
const LOCK_WAIT_MILLISECONDS = 30_000;

// By SQLite's fixed text for each result code, because the driver leaves the code out when `all()` fails.
const BUSY = 'database is locked';
const NOT_A_STORE = 'Point --store at a Holdpoint store, or at a new path.';
const REMEDIES: Readonly<Record<string, string>> = {
  [BUSY]: 'Another process has kept it locked; end that process or try again.',
  'database or disk is full': 'Free some space on its disk.',
  'file is not a database': NOT_A_STORE,
  'database disk image is malformed': 'Restore it from a backup.',
};

/** Runs `work` once the database is free. SQLite's own waiting would stall the whole process. */
export async function whenFree<T>(path: string, work: () => T): Promise<T> {
  const deadline = performance.now() + LOCK_WAIT_MILLISECONDS;
  for (;;) {
    try {
      return work();
    } catch (cause) {
      if (cause instanceof StoreUnavailableError) throw cause;
      const reason = describeError(cause);
      if (reason !== BUSY || performance.now() > deadline) {
        const remedy = REMEDIES[reason] ?? 'Check its path, its permissions and its disk.';
        throw new StoreUnavailableError(`The store ${path} cannot be used: ${reason}. ${remedy}`, { cause });
      }
    }
    await sleep(1 + Math.random() * 4);
  }
}

function neededMigrations(
  path: string,
  database: Database,
  migrations?: readonly Migration[],
): readonly Migration[] {
  const isEmpty = database.prepare('SELECT 1 FROM sqlite_schema').get() === undefined;
  if (!isEmpty && database.pragma('application_id', { simple: true }) !== APPLICATION_ID) {
    throw new StoreUnavailableError(
      `${path} is another program's database, and was left as it is. ${NOT_A_STORE}`,
    );
  }
  return pendingMigrations(path, Number(database.pragma('user_version', { simple: true })), migrations);
}

function migrate(path: string, database: Database, migrations?: readonly Migration[]): void {
  // Asked again under the write lock, as another process may have got there first.
  for (const { sqlite } of neededMigrations(path, database, migrations)) {
    database.exec(sqlite);
    database.pragma(`user_version = ${Number(database.pragma('user_version', { simple: true })) + 1}`);
  }
  database.pragma(`application_id = ${APPLICATION_ID}`);
}

/** Opens the file, making it if need be, and brings it to the current format. */
export function connect(path: string, migrations?: readonly Migration[]): Promise<Database> {
  return whenFree(path, () => {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    // SQLite gives its -wal and -shm files the mode of this one.
    if (!existsSync(path)) writeFileSync(path, '', { flag: 'a', mode: 0o600 });
    const database = enhance(new DatabaseSync(path, { timeout: 0 }));
    try {
      const outdated = database.transaction(() => neededMigrations(path, database, migrations))().length > 0;
      database.pragma('journal_mode = WAL');
      database.pragma('synchronous = FULL');
      // Busy pages are then copied back less often. A still longer log is slow to flush while it grows.
      database.pragma('wal_autocheckpoint = 3000');
      // A withheld reply that was removed must not linger in a free page.
      database.pragma('secure_delete = ON');
      if (outdated) database.transaction(() => migrate(path, database, migrations)).immediate();
      return database;
    } catch (error) {
      database.close();
      throw error;
    }
  });
}

/** The driver lets go of the file only when its statements are collected, so the log is emptied into it first. */
export function disconnect(database: Database): void {
  if (!database.isOpen) return;
  try {
    database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  } catch {
    // On a full disk, say. The log keeps the writes, and the next connection reads them there.
  }
  database.close();
}
