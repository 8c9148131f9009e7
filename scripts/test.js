// Runs Cucumber's profiles and the node:test files.
//   npm test                    the specification and the quick tests
//   npm run test:all            everything
//   npm run test:all -- --rest  only what `npm test` leaves out
//   npm test -- WORD            the suites named like WORD, quick or not
// With `--tally FILE`, the last line also counts the earlier runs that were given that file.
import { appendFileSync, mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { buildIfStale, buildWithTypesIfStale } from './compile.js';
import { installIfStale } from './dependencies.js';
import { readJsonLines } from './files.js';
import { withPostgres } from './postgres/cluster.js';
import { giveUp } from './processes.js';
import { cucumberSuites } from './suites/cucumber.js';
import { nodeTestSuites } from './suites/node-test.js';
import { runSuite } from './suites/run.js';

// A suite for each core, but few enough to share one PostgreSQL cluster.
const SUITES_AT_ONCE = Math.min(Math.max(availableParallelism(), 2), 4);
const skipsFail = process.env.HOLDPOINT_REQUIRE_ALL === '1';

const secondsSince = (start) => ((performance.now() - start) / 1000).toFixed(1);

function report(name, { tests, output }, seconds) {
  const failures = tests.filter(({ status }) => status === 'failed');
  const calm = tests.every(({ status }) => status === 'skipped') ? 'skip  ' : 'ok    ';
  console.log(`${failures.length > 0 ? 'FAILED' : calm} ${seconds.padStart(5)} s  ${name} (${tests.length})`);
  // The margin keeps a total that a failing test printed from being read as ours.
  if (failures.length > 0) console.log(output.trimEnd().replace(/^/gm, '  | '));
}

async function runAll(suites) {
  const folder = mkdtempSync(join(tmpdir(), 'holdpoint-results-'));
  const waiting = suites.entries();
  const tests = [];
  async function work() {
    for (const [index, suite] of waiting) {
      const start = performance.now();
      const result = await runSuite(suite, join(folder, `${index}.jsonl`));
      report(suite.name, result, secondsSince(start));
      tests.push(...result.tests.map((test) => ({ ...test, name: `${suite.name}: ${test.name}` })));
    }
  }
  try {
    await Promise.all(Array.from({ length: SUITES_AT_ONCE }, work));
    return tests;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function summarise(tests) {
  const having = (wanted) => tests.filter(({ status }) => status === wanted);
  const skipped = skipsFail ? [] : having('skipped');
  const forbidden = skipsFail ? having('skipped') : [];
  const failed = having('failed').length + forbidden.length;
  for (const { name } of skipped) console.log(`Skipped: ${name}`);
  for (const { name } of forbidden) console.log(`Skipped, which HOLDPOINT_REQUIRE_ALL forbids: ${name}`);
  for (const { name } of having('failed')) console.log(`Failed: ${name}`);
  const skips = skipped.length > 0 ? `, ${skipped.length} skipped` : '';
  console.log(`${having('passed').length} passed, ${failed} failed${skips}`);
  process.exitCode = failed > 0 ? 1 : 0;
}

function readArguments() {
  const options = { all: { type: 'boolean' }, rest: { type: 'boolean' }, tally: { type: 'string' } };
  try {
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    return { ...values, words: positionals };
  } catch (error) {
    return giveUp(`${error.message}\nUsage: npm test -- [--all | --rest] [--tally FILE] [WORD...]`);
  }
}

const { all, rest, tally, words } = readArguments();
const isWanted = ({ name, quick }) =>
  (rest ? !quick : quick || all || words.length > 0) &&
  (words.length === 0 || words.some((word) => name.includes(word)));

installIfStale();
const suites = [...(await cucumberSuites(SUITES_AT_ONCE)), ...nodeTestSuites()];
// The slow ones start first, so that none is left running alone at the end.
const chosen = suites.filter(isWanted).sort((a, b) => Number(!b.quick) - Number(!a.quick));
if (chosen.every(({ quick }) => quick)) buildIfStale();
else buildWithTypesIfStale();

const none = {
  status: 'failed',
  name: `no suite matches. There are: ${suites.map(({ name }) => name).join('; ')}`,
};
const tests = chosen.length > 0 ? await withPostgres(() => runAll(chosen)) : [none];
console.log(`\nThis took ${secondsSince(0)} s.`);
if (tally) appendFileSync(tally, tests.map((test) => `${JSON.stringify(test)}\n`).join(''));
summarise(tally ? readJsonLines(tally) : tests);
