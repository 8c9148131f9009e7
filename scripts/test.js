// Runs every Cucumber profile and every node:test file. `npm test -- WORD` runs those named like WORD.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildWithTypesIfStale } from './compile.js';
import { installIfStale } from './dependencies.js';
import { withPostgres } from './postgres/cluster.js';
import { cucumberSuites } from './suites/cucumber.js';
import { nodeTestSuites } from './suites/node-test.js';
import { runSuite } from './suites/run.js';

const SUITES_AT_ONCE = 2;
const words = process.argv.slice(2);
const skipsFail = process.env.HOLDPOINT_REQUIRE_ALL === '1';

function report(name, { tests, output }) {
  const failures = tests.filter(({ status }) => status === 'failed');
  const calm = tests.every(({ status }) => status === 'skipped') ? 'skip  ' : 'ok    ';
  console.log(`${failures.length > 0 ? 'FAILED' : calm}  ${name} (${tests.length})`);
  // The margin keeps a total that a failing test printed from being read as ours.
  if (failures.length > 0) console.log(output.trimEnd().replace(/^/gm, '  | '));
}

async function runAll(suites) {
  const folder = mkdtempSync(join(tmpdir(), 'holdpoint-results-'));
  const waiting = suites.entries();
  const tests = [];
  async function work() {
    for (const [index, suite] of waiting) {
      const result = await runSuite(suite, join(folder, `${index}.jsonl`));
      report(suite.name, result);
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
  console.log();
  for (const { name } of skipped) console.log(`Skipped: ${name}`);
  for (const { name } of forbidden) console.log(`Skipped, which HOLDPOINT_REQUIRE_ALL forbids: ${name}`);
  for (const { name } of having('failed')) console.log(`Failed: ${name}`);
  const skips = skipped.length > 0 ? `, ${skipped.length} skipped` : '';
  console.log(`${having('passed').length} passed, ${failed} failed${skips}`);
  process.exitCode = failed > 0 ? 1 : 0;
}

installIfStale();
buildWithTypesIfStale();
const all = [...(await cucumberSuites()), ...nodeTestSuites()];
const chosen = all.filter(({ name }) => words.length === 0 || words.some((word) => name.includes(word)));
const none = {
  status: 'failed',
  name: `no suite matches. There are: ${all.map(({ name }) => name).join('; ')}`,
};
summarise(chosen.length > 0 ? await withPostgres(() => runAll(chosen)) : [none]);
