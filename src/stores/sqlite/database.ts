import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from '@photostructure/sqlite';
import { describeError } from '../../core/errors.js';
import { StoreUnavailableError } from '../../engine/store.js';
import { type Query, readsOn } from '../queries.js';
import { onConflict, type RowWrites, type SqlRow, type SqlValue, type TableName, TABLES } from '../tables.js';

const LOCK_WAIT_MILLISECONDS = 30_000;

// By SQLite's fixed text for each result code, because the driver leaves the code out when `all()` fails.
const BUSY = 'database is locked';
export const NOT_A_STORE = 'Point --store at a Holdpoint store, or at a new path.';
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

// SQLite would use a position again once the last links are removed, and a cursor would then pass over new ones.
const LAST_POSITION = 'max(position, coalesce((SELECT max(position) FROM audit), 0))';
const NOTE_LAST_POSITION = `UPDATE audit_removed SET position = ${LAST_POSITION}`;
const NEXT_POSITION = `(SELECT ${LAST_POSITION} + 1 FROM audit_removed)`;

/** Gives free pages back to the disk, a few at a time. */
const SHRINK = 'PRAGMA incremental_vacuum(200)';

const WRITES = Object.entries(TABLES).map(([name, table]) => {
  const columns = [...table.key, ...table.rest];
  const values = columns.map(() => '?');
  if (name === 'audit') {
    // The hash comes last, and is kept as its 32 bytes.
    columns.splice(-1, 1, 'hash_bytes', 'position');
    values.splice(-1, 1, 'unhex(?)', NEXT_POSITION);
  }
  return {
    name: name as TableName,
    put: `INSERT INTO ${name} (${columns.join()}) VALUES (${values.join()}) ${onConflict(table)}`,
    remove: `DELETE FROM ${name} WHERE ${table.key.map((column) => `${column} = ?`).join(' AND ')}`,
  };
});

/** One connection to a SQLite file, which it makes if need be. */
export class SqliteDatabase {
  readonly path: string;
  // SQLite's sum() would round the costs.
  readonly reads = readsOn((query) => this.#read(query), 'group_concat(cost)');
  readonly #database: DatabaseSyncInstance;
  readonly #statements = new Map<string, StatementSyncInstance>();
  #nextReads: { readonly queries: Query[]; readonly rows: Promise<SqlRow[][]> } | undefined;

  constructor(path: string) {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    // SQLite gives its -wal and -shm files the mode of this one.
    if (!existsSync(path)) writeFileSync(path, '', { flag: 'a', mode: 0o600 });
    this.path = path;
    this.#database = new DatabaseSync(path, { timeout: 0 });
  }

  whenFree<T>(work: () => T): Promise<T> {
    return whenFree(this.path, work);
  }

  #prepared(text: string): StatementSyncInstance {
    let statement = this.#statements.get(text);
    // With a bare parameter in a range or a limit, SQLite plans the statement afresh for every value.
    statement ??= this.#database.prepare(text.replaceAll('holdpoint_', '').replaceAll('?', '+?'));
    this.#statements.set(text, statement);
    return statement;
  }

  exec(script: string): void {
    this.#database.exec(script);
  }

  /** Lets this connection's SQL call a function. */
  define(name: string, compute: (...values: never[]) => SqlValue): void {
    this.#database.function(name, compute);
  }

  all([text, ...values]: Query): SqlRow[] {
    return this.#prepared(text).all(...values) as SqlRow[];
  }

  /** Reads that arrive together share one transaction, since taking the file's lock costs more than a read. */
  async #read(query: Query): Promise<SqlRow[]> {
    const queries = this.#nextReads?.queries ?? [];
    this.#nextReads ??= {
      queries,
      rows: setImmediate().then(() => {
        this.#nextReads = undefined;
        return this.whenFree(() => this.transact(() => queries.map((each) => this.all(each)), 'DEFERRED'));
      }),
    };
    const index = queries.push(query) - 1;
    return (await this.#nextReads.rows)[index] ?? [];
  }

  /** It changes when another connection has committed. */
  version(): number {
    return Number(this.all(['PRAGMA data_version'])[0]?.data_version);
  }

  write(rows: RowWrites): void {
    const prunes = rows.audit.remove.length > 0;
    if (prunes) this.exec(NOTE_LAST_POSITION);
    for (const { name, put, remove } of WRITES) {
      for (const key of rows[name].remove) this.#prepared(remove).run(...key);
      for (const row of rows[name].put) this.#prepared(put).run(...row);
    }
    if (prunes) this.exec(SHRINK);
  }

  /** Runs `work` as one transaction, which by default takes the file's write lock. */
  transact<T>(work: () => T, mode: 'IMMEDIATE' | 'DEFERRED' = 'IMMEDIATE'): T {
    // A migration reads inside its own transaction.
    if (mode === 'DEFERRED' && this.#database.isTransaction) return work();
    this.exec(`BEGIN ${mode}`);
    try {
      const result = work();
      this.exec('COMMIT');
      return result;
    } finally {
      if (this.#database.isTransaction) this.exec('ROLLBACK');
    }
  }

  /** The same for work that waits. The connection must have no other use meanwhile. */
  async transactAsync<T>(work: () => Promise<T>): Promise<T> {
    await this.whenFree(() => this.exec('BEGIN IMMEDIATE'));
    try {
      const result = await work();
      await this.whenFree(() => this.exec('COMMIT'));
      return result;
    } finally {
      if (this.#database.isTransaction) this.exec('ROLLBACK');
    }
  }

  close(): void {
    if (this.#database.isOpen) this.#database.close();
    this.#statements.clear();
  }
}
