import { StoreUnavailableError } from '../../engine/store.js';
import type { SqlValue } from '../tables.js';
import { fillFormat2 } from './fill-format-2.js';
import { fillFormat3 } from './fill-format-3.js';
import type { MigratingTables } from './tables.js';
import { UNPACKERS } from './unpack.js';

export interface Migration {
  readonly sqlite: string;
  readonly postgres: string;
  /** What its SQL for SQLite calls, by name. */
  readonly functions?: Readonly<Record<string, (...values: never[]) => SqlValue>>;
  /** Runs after the SQL of every pending migration, because it reads and writes the current tables. */
  readonly fill?: (tables: MigratingTables) => Promise<void>;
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
  // Dropping the two old columns also makes every write of a format 1 process fail, should one still be running.
  {
    sqlite: `
      CREATE TABLE index_entries (
        kind TEXT, name TEXT, sort_key TEXT, id TEXT, PRIMARY KEY (kind, name, sort_key, id)
      ) STRICT, WITHOUT ROWID;
      INSERT INTO index_entries SELECT kind, shelf, rank, id FROM records WHERE shelf IS NOT NULL;
      DELETE FROM records WHERE kind = 'hourly_spend';
      DROP INDEX records_on_shelf;
      ALTER TABLE records DROP COLUMN shelf;
      ALTER TABLE records DROP COLUMN rank;
      ALTER TABLE audit ADD COLUMN at INTEGER NOT NULL DEFAULT 0;
      CREATE TABLE charges (
        id TEXT PRIMARY KEY, at INTEGER NOT NULL, key TEXT NOT NULL, plan TEXT NOT NULL, model TEXT NOT NULL,
        budgets TEXT, labels TEXT, cost TEXT NOT NULL, estimated INTEGER NOT NULL, calls INTEGER,
        input_tokens REAL, cache_read_tokens REAL, cache_write_tokens REAL, cache_write_1h_tokens REAL,
        output_tokens REAL, images REAL, audio_seconds REAL
      ) STRICT, WITHOUT ROWID;
      CREATE INDEX charges_by_time ON charges (at);
      CREATE TABLE audit_removed (position INTEGER NOT NULL) STRICT;
      INSERT INTO audit_removed VALUES (0);`,
    postgres: `
      LOCK holdpoint_records, holdpoint_audit;
      CREATE TABLE holdpoint_index_entries (
        kind text COLLATE "C", name text COLLATE "C", sort_key text COLLATE "C", id text COLLATE "C",
        PRIMARY KEY (kind, name, sort_key, id)
      );
      INSERT INTO holdpoint_index_entries SELECT kind, shelf, rank, id FROM holdpoint_records WHERE shelf IS NOT NULL;
      DELETE FROM holdpoint_records WHERE kind = 'hourly_spend';
      ALTER TABLE holdpoint_records DROP COLUMN shelf, DROP COLUMN rank;
      ALTER TABLE holdpoint_audit ADD COLUMN at bigint NOT NULL DEFAULT 0;
      CREATE TABLE holdpoint_charges (
        at bigint NOT NULL, id text COLLATE "C" PRIMARY KEY, key text NOT NULL, plan text NOT NULL, model text NOT NULL,
        budgets text, labels text, cost numeric NOT NULL, estimated boolean NOT NULL, calls bigint,
        input_tokens numeric, cache_read_tokens numeric, cache_write_tokens numeric, cache_write_1h_tokens numeric,
        output_tokens numeric, images numeric, audio_seconds numeric
      );
      CREATE INDEX holdpoint_charges_by_time ON holdpoint_charges (at);`,
    fill: fillFormat2,
  },
  // Old audit entries stay whole, as they were hashed. With `body` renamed, a format 2 process can read no record.
  {
    sqlite: `
      CREATE TABLE unpacked (
        position INTEGER PRIMARY KEY, plan TEXT NOT NULL, seq INTEGER NOT NULL, at INTEGER NOT NULL,
        origin TEXT NOT NULL, entry TEXT NOT NULL, hash_bytes BLOB, hash TEXT AS (lower(hex(hash_bytes))),
        UNIQUE (plan, seq)
      ) STRICT;
      INSERT INTO unpacked
        SELECT position, plan, seq, at, origin, unpack_entry(entry, at), unhex(unpack_hash(hash)) FROM audit;
      DROP TABLE audit;
      ALTER TABLE unpacked RENAME TO audit;
      UPDATE records SET body = unpack_plan(body, id) WHERE kind = 'plan' AND unicode(body) = 1;
      ALTER TABLE records RENAME COLUMN body TO data;
      PRAGMA incremental_vacuum;`,
    postgres: 'ALTER TABLE holdpoint_records RENAME COLUMN body TO data;',
    functions: UNPACKERS,
    fill: fillFormat3,
  },
];

/** The migrations that a store of format `version` still needs. */
export function pendingMigrations(store: string, version: number, all = MIGRATIONS): readonly Migration[] {
  if (version <= all.length) return all.slice(version);
  throw new StoreUnavailableError(
    `The store ${store} has format ${version}, and this Holdpoint knows formats up to ${all.length}. It was left as it is. Upgrade Holdpoint to open it.`,
  );
}
