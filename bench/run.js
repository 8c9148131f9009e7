// Measures Holdpoint beside its peers. `npm run bench -- gateway tasks` runs only those rows.
// BENCH_SIZE scales the work of every row. Progress goes to standard error, and a Markdown table to standard output.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { cpus, networkInterfaces } from 'node:os';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildIfStale } from '../scripts/compile.js';
import { installIfStale } from '../scripts/dependencies.js';
import { withPostgres } from '../scripts/postgres/cluster.js';
import { giveUp, runNpm, TO_STDERR } from '../scripts/processes.js';
import { resultsTable } from './parts/compare.js';

const ROWS = readdirSync(new URL('rows', import.meta.url)).map((file) => basename(file, '.js'));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : ROWS;
if (chosen.some((row) => !ROWS.includes(row))) giveUp(`The rows are: ${ROWS.join(', ')}.`);

installIfStale();
buildIfStale();
if (!existsSync(new URL('node_modules', import.meta.url))) {
  if (!runNpm(['ci', '--prefix', 'bench', '--ignore-scripts'], TO_STDERR))
    giveUp('The peers could not be installed.');
}

// Portkey listens on every interface, so it runs only in a network namespace that has nothing but loopback.
const onlyLoopback = Object.values(networkInterfaces())
  .flat()
  .every(({ internal }) => internal);
const unshare = [
  process.getuid?.() === 0 ? '-n' : '-cn',
  '--keep-caps',
  'sh',
  '-c',
  'ip link set lo up && exec "$@"',
  'sh',
];
if (!process.env.BENCH_ISOLATED && spawnSync('unshare', [...unshare, 'true']).status === 0) {
  const again = [process.execPath, fileURLToPath(import.meta.url), ...chosen];
  const env = { ...process.env, BENCH_ISOLATED: '1', HOLDPOINT_TEST_POSTGRES: undefined };
  process.exit(spawnSync('unshare', [...unshare, ...again], { stdio: 'inherit', env }).status ?? 1);
}

async function measureAll() {
  for (const row of chosen) {
    const { measure } = await import(`./rows/${row}.js`);
    await measure({
      isolated: Boolean(process.env.BENCH_ISOLATED) && onlyLoopback,
      postgres: process.env.HOLDPOINT_TEST_POSTGRES,
    });
  }
}

await withPostgres(measureAll);
console.log(`Node ${process.version} on ${cpus().length} × ${cpus()[0].model}.\n\n${resultsTable()}`);
