import { StoreUnavailableError } from '../engine/store.js';

export interface Migration {
  readonly sqlite: string;
  readonly postgres: string;
}

/** Format N is what the first N migrations build. A released migration never changes: add another. */
export const MIGRATIONS: readonly Migration[] = [
  {
    sqlite: `
      CREATE TABLE records (
        kind TEXT NOT NULL, id TEXT NOT NULL, body TEXT NOT NULL, shelf TEXT, rank TEXT,
        PRIMARY KEY (kind, id)
      ) STRICT;
      CREATE INDEX records_on_shelf ON records (kind, shelf, rank) WHERE shelf IS NOT NULL;
      CREATE TABLE audit (
        position INTEGER PRIMARY KEY, plan TEXT NOT NULL, seq INTEGER NOT NULL,
        origin TEXT NOT NULL, entry TEXT NOT NULL, hash TEXT NOT NULL,
        UNIQUE (plan, seq)
      ) STRICT;`,
    // A null body marks a row that was made only to be locked; none is ever committed.
    postgres: `
      CREATE TABLE holdpoint_format (version integer NOT NULL);
      INSERT INTO holdpoint_format VALUES (0);
      CREATE TABLE holdpoint_records (
        kind text COLLATE "C", id text COLLATE "C", body text, shelf text COLLATE "C", rank text COLLATE "C",
        PRIMARY KEY (kind, id)
      ) WITH (fillfactor = 70);
      CREATE INDEX holdpoint_records_on_shelf ON holdpoint_records (kind, shelf, rank) WHERE shelf IS NOT NULL;
      CREATE TABLE holdpoint_audit (
        position bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, plan text COLLATE "C" NOT NULL,
        seq bigint NOT NULL, origin text NOT NULL, entry text NOT NULL, hash text NOT NULL,
        UNIQUE (plan, seq)
      );`,
  },
];

/** The migrations that a store of format `version` still needs. */
export function pendingMigrations(store: string, version: number, all = MIGRATIONS): readonly Migration[] {
  if (version <= all.length) return all.slice(version);
  throw new StoreUnavailableError(
    `The store ${store} has format ${version}, and this Holdpoint knows formats up to ${all.length}. It was left as it is. Upgrade Holdpoint to open it.`,
  );
}
