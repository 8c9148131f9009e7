import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { copyStore } from '../../dist/index.js';
import { findPrograms } from '../postgres/programs.js';

// Comments, psql's own commands and session settings differ between versions of pg_dump.
const NOT_PORTABLE = /^(--|\\|SET |SELECT pg_catalog\.set_config|CREATE SCHEMA|$)/;

/** The one that came with the server, since an older one refuses to dump it. */
function pgDump() {
  const programs = findPrograms();
  return programs ? join(realpathSync(join(programs, 'initdb')), '..', 'pg_dump') : 'pg_dump';
}

/** Copies a store into PostgreSQL, and gives SQL that rebuilds it in whichever schema is current. */
export async function dumpAsPostgres(source, server) {
  const schema = `fixture_${randomBytes(8).toString('hex')}`;
  const client = new pg.Client(server);
  await client.connect();
  await client.query(`CREATE SCHEMA ${schema}`).finally(() => client.end());

  const target = new URL(server);
  target.searchParams.set('options', `--search_path=${schema}`);
  const copied = await copyStore(source, target.href);
  assert.ok(copied.ok, copied.error?.message);

  const options = ['--inserts', '--no-owner', '--no-privileges', `--schema=${schema}`, server];
  const dump = execFileSync(pgDump(), options, { encoding: 'utf8' });
  const lines = dump.replaceAll(`${schema}.`, '').split('\n');
  return `${lines.filter((line) => !NOT_PORTABLE.test(line)).join('\n')}\n`;
}
