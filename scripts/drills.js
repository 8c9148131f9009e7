// The long form of the drills and of the parsers' properties: `npm run drills -- [--seed N] [--scale N] [WORD...]`.
import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';
import { buildIfStale } from './compile.js';
import { installIfStale } from './dependencies.js';
import { withPostgres } from './postgres/cluster.js';
import { giveUp, RUN_TEST, runNode } from './processes.js';
import { nodeTestSuites } from './suites/node-test.js';

const USAGE = 'Usage: npm run drills -- [--seed NUMBER] [--scale NUMBER] [WORD...]';

function readArguments() {
  const options = {
    seed: { type: 'string', default: process.env.HOLDPOINT_DRILL_SEED || String(randomInt(1, 1e9)) },
    scale: { type: 'string', default: process.env.HOLDPOINT_DRILL_SCALE || '20' },
  };
  try {
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    if (Object.values(values).every((text) => /^[1-9]\d{0,8}$/.test(text)))
      return { ...values, words: positionals };
  } catch (error) {
    console.error(error.message);
  }
  return giveUp(USAGE);
}

const { seed, scale, words } = readArguments();
const drills = nodeTestSuites().flatMap(({ name }) => (/^test.(faults|parsers)\b/.test(name) ? name : []));
const chosen = drills.filter((file) => words.length === 0 || words.some((word) => file.includes(word)));
if (chosen.length === 0) giveUp(`No drill matches. There are: ${drills.join(', ')}`);

installIfStale();
buildIfStale();
Object.assign(process.env, { HOLDPOINT_DRILL_SEED: seed, HOLDPOINT_DRILL_SCALE: scale });
console.log(`Seed ${seed}, scale ${scale}.`);
const failed = await withPostgres(() =>
  chosen.filter((file) => !runNode(['--test-reporter=spec', RUN_TEST, file])),
);
if (failed.length > 0)
  giveUp(`To run what failed again: npm run drills -- --seed ${seed} --scale ${scale} ${failed.join(' ')}`);
console.log(`All ${chosen.length} files passed with seed ${seed} at scale ${scale}.`);
