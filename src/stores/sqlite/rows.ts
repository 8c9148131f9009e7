import type { Database } from './connect.js';
import type { Kind } from '../../core/state.js';
import type { Picking } from '../claims.js';
import type { Batch } from '../durable.js';
import { type Row, slotName } from '../workspace.js';
import { ON_SHELF } from './queries.js';

type Stored = readonly [rowid: number | bigint, body: string, shelf: string | null, rank: string | null];

const MOST_CHARACTERS = 4_000_000;
const CHARACTERS_FOR_A_NAME = 100;

function statementsOn(database: Database) {
  const stored = 'rowid, body, shelf, rank';
  return {
    // It changes with every commit but this connection's own.
    version: database.prepare('PRAGMA data_version').pluck(),
    one: database.prepare(`SELECT ${stored} FROM records WHERE kind = ? AND id = ?`).raw(),
    first: database.prepare(`SELECT ${stored}, id FROM records WHERE kind = ? AND ${ON_SHELF}`).raw(),
    insert: database.prepare('INSERT INTO records (kind, id, body, shelf, rank) VALUES (?, ?, ?, ?, ?)'),
    // Setting a column of an index dirties that index's page, even when the value is the same.
    update: database.prepare('UPDATE records SET body = ? WHERE rowid = ?'),
    move: database.prepare('UPDATE records SET body = ?, shelf = ?, rank = ? WHERE rowid = ?'),
    remove: database.prepare('DELETE FROM records WHERE rowid = ?'),
    append: database.prepare('INSERT INTO audit (plan, seq, origin, entry, hash) VALUES (?, ?, ?, ?, ?)'),
  };
}

/**
 * Reads and writes rows under the file's write lock. It remembers them from one transaction to the next for
 * as long as no other connection writes, so a settlement need not look for what its admission has just put.
 */
export class Rows {
  readonly #sql: ReturnType<typeof statementsOn>;
  /** Null is a row that is known not to exist. */
  readonly #known = new Map<string, Stored | null>();
  #characters = 0;
  #version: unknown;

  constructor(database: Database) {
    this.#sql = statementsOn(database);
  }

  /** To be called once the lock is held, before anything else. */
  refresh(): void {
    const version = this.#sql.version.get();
    if (version !== this.#version || this.#characters > MOST_CHARACTERS) this.forget();
    this.#version = version;
  }

  /** To be called when a transaction fails. */
  forget(): void {
    this.#known.clear();
    this.#characters = 0;
  }

  body(kind: Kind, id: string, name: string): string | undefined {
    return this.#find(kind, id, name)?.[1];
  }

  /** The ids of the first records of a shelf. */
  pick({ kind, shelf, after, before, limit }: Picking): string[] {
    return this.#sql.first.all(kind, shelf, after, before, limit).map(([rowid, body, place, rank, id]) => {
      this.#remember(slotName(kind, id), [rowid, body, place, rank]);
      return id;
    });
  }

  write({ rows, links }: Batch): void {
    for (const row of rows) this.#write(row);
    for (const { plan, seq, origin, entry, hash } of links)
      this.#sql.append.run(plan, seq, origin, entry, hash);
  }

  #write({ kind, id, body, shelf, rank }: Row): void {
    const name = slotName(kind, id);
    const old = this.#find(kind, id, name);
    if (body === null) {
      if (old) this.#sql.remove.run(old[0]);
      this.#known.delete(name);
      return;
    }
    const rowid = old ? old[0] : this.#sql.insert.run(kind, id, body, shelf, rank).lastInsertRowid;
    if (old?.[2] === shelf && old[3] === rank) this.#sql.update.run(body, rowid);
    else if (old) this.#sql.move.run(body, shelf, rank, rowid);
    this.#remember(name, [rowid, body, shelf, rank]);
  }

  #find(kind: Kind, id: string, name: string): Stored | null {
    const known = this.#known.get(name);
    return known === undefined ? this.#remember(name, this.#sql.one.get(kind, id) ?? null) : known;
  }

  #remember(name: string, stored: Stored | null): Stored | null {
    this.#characters += CHARACTERS_FOR_A_NAME + (stored?.[1].length ?? 0);
    this.#known.set(name, stored);
    return stored;
  }
}
