// A large store of format 1: the one that the release wrote, with many copies of its plan "ticket".
import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, rmSync } from 'node:fs';
import { DatabaseSync } from '@photostructure/sqlite';
import { copyOfFixture } from '../../support/fixtures.js';
import { schemaOf, sql } from '../../support/postgres.js';
import { newLocation } from '../../support/stores.js';

export const CALLS_PER_PLAN = 10;
/** What the fixture's call cost, in millionths of a dollar. */
export const CALL_COST = 105;

type Row = Record<string, unknown>;
const isPostgres = (location: string): boolean => location.startsWith('postgres');
const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex');

/** Runs one statement, with PostgreSQL's names for the tables, and with none of Holdpoint's code. */
async function query(location: string, text: string): Promise<Row[]> {
  if (isPostgres(location)) return sql(location, text);
  const database = new DatabaseSync(location);
  try {
    return database.prepare(text.replace('holdpoint_', '')).all();
  } finally {
    database.close();
  }
}

const values = (rows: unknown[][]): string =>
  rows.map((row) => `(${row.map((value) => `'${String(value).replaceAll("'", "''")}'`)})`).join();

export async function largeFormat1(kind: 'sqlite' | 'postgres', plans: number): Promise<string> {
  const location = await copyOfFixture('format-1', kind);
  const [{ body }] = await query(
    location,
    "SELECT body FROM holdpoint_records WHERE kind = 'plan' AND id = 'ticket'",
  );
  const call = await query(
    location,
    "SELECT entry FROM holdpoint_audit WHERE plan = 'ticket' AND seq < 3 ORDER BY seq",
  );
  const ticket = JSON.parse(String(body));

  for (let first = 0; first < plans; first += 250) {
    const [records, links] = [[], []];
    for (let copy = first; copy < Math.min(first + 250, plans); copy++) {
      const id = `copy-${copy}`;
      let [length, head] = [0, '0'.repeat(64)];
      for (let step = 0; step < CALLS_PER_PLAN; step++)
        for (const { entry: original } of call) {
          const entry = String(original).replace(/"hold_0\w+"/, `"hold_${copy}_${step}"`);
          head = sha256([head, id, ++length, 'decision', entry].join('\n'));
          links.push([id, length, 'decision', entry, head]);
        }
      const counters = {
        ...ticket.counters,
        steps: CALLS_PER_PLAN,
        calls: { chat: CALLS_PER_PLAN },
        spent: String((CALLS_PER_PLAN * CALL_COST) / 1e6),
      };
      const trail = { length, head, visible_from: 1, visible_count: length };
      records.push([
        'plan',
        id,
        JSON.stringify({ ...ticket, id, counters, trail }),
        'recent',
        `000999970459300/${id}`,
      ]);
    }
    await query(location, `INSERT INTO holdpoint_records VALUES ${values(records)}`);
    await query(
      location,
      `INSERT INTO holdpoint_audit (plan, seq, origin, entry, hash) VALUES ${values(links)}`,
    );
  }
  return location;
}

/** Opening a SQLite store repairs it, and that must be left to the next Holdpoint. So this reads a copy. */
async function copyOfFiles(location: string): Promise<string> {
  const copy = await newLocation('sqlite');
  for (const suffix of ['', '-wal', '-journal'])
    if (existsSync(location + suffix)) copyFileSync(location + suffix, copy + suffix);
  return copy;
}

/** The format's number, and for each table a hash of its columns and rows. */
export async function fingerprint(location: string): Promise<Record<string, string>> {
  if (isPostgres(location)) {
    const tables = await sql(
      location,
      `SELECT tablename FROM pg_tables WHERE schemaname = '${schemaOf(location)}'`,
    );
    const hashes = tables.map(
      ({ tablename }) =>
        `(SELECT md5(string_agg(md5(to_json(t)::text), '' ORDER BY md5(to_json(t)::text))) FROM ${tablename} t) AS ${tablename}`,
    );
    const [row] = await sql(
      location,
      `SELECT (SELECT version::text FROM holdpoint_format) AS format, ${hashes}`,
    );
    return row as Record<string, string>;
  }
  const copy = await copyOfFiles(location);
  const database = new DatabaseSync(copy);
  try {
    const all = (text: string): Row[] => database.prepare(text).all();
    const hashes = {
      format: String(all('PRAGMA user_version')[0].user_version),
      integrity: String(all('PRAGMA integrity_check')[0].integrity_check),
    };
    for (const { name } of all("SELECT name FROM sqlite_schema WHERE type = 'table'")) {
      const rows = all(`SELECT * FROM ${name}`).map((row) => sha256(JSON.stringify(row)));
      hashes[String(name)] = sha256(rows.sort().join());
    }
    return hashes;
  } finally {
    database.close();
    rmSync(copy);
  }
}
