// Writes the store of the current format that every later version must open whole.
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { MIGRATIONS } from '../dist/stores/migrations/index.js';
import { giveUp, ROOT } from './processes.js';
import { dumpAsPostgres } from './store-fixture/dump.js';
import { fill, SETTING } from './store-fixture/fill.js';
import { openSite, readEverything } from './store-fixture/site.js';

const name = `test/fixtures/stores/format-${MIGRATIONS.length}`;
const folder = join(ROOT, name);
const server = process.env.HOLDPOINT_TEST_POSTGRES;
if (existsSync(folder) && !process.argv.includes('--force')) {
  giveUp(`${name} exists. Only if its format was never released, run "npm run store-fixture -- --force".`);
}
if (!server) giveUp('This needs PostgreSQL. Run it as "npm run store-fixture".');

const scratch = mkdtempSync(join(tmpdir(), 'holdpoint-fixture-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
const file = join(scratch, 'state.db');

const site = await openSite(file, SETTING);
const handles = await fill(site);
const reads = await readEverything(site, handles.session_id);
await site.close();

const missing = Object.keys(reads.records).filter((kind) => reads.records[kind] === 0);
if (missing.length > 0)
  giveUp(`Make scripts/store-fixture/fill.js leave a record of: ${missing.join(', ')}.`);
const dump = await dumpAsPostgres(file, server);

mkdirSync(folder, { recursive: true });
copyFileSync(file, join(folder, 'state.db'));
writeFileSync(join(folder, 'postgres.sql'), dump);
writeFileSync(join(folder, 'expected.json'), `${JSON.stringify({ ...SETTING, handles, reads }, null, 2)}\n`);
console.log(`Wrote ${name}.`);
