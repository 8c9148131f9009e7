import { readdirSync } from 'node:fs';
import { join, sep } from 'node:path';
import { ROOT, RUN_TEST } from '../processes.js';

const REPORTER = new URL('node-test-reporter.js', import.meta.url);

/** Left to `npm run test:all`: the drills, packaging, the API report and the manual's samples. */
const SLOW = [
  'test/faults/',
  'test/tasks/drill',
  'test/stores/postgres-outages',
  'test/package/',
  'test/release/api',
  'test/release/docs/samples',
];

/** A suite for each test file. It runs without `--test`, which would count an empty file as a pass. */
export function nodeTestSuites() {
  const names = readdirSync(join(ROOT, 'test'), { recursive: true });
  const files = names.flatMap((name) => (name.endsWith('.test.ts') ? join('test', name) : [])).sort();
  return files.map((file) => ({
    name: file,
    quick: !SLOW.some((start) => file.replaceAll(sep, '/').startsWith(start)),
    args: (resultsFile) => [
      '--test-reporter=spec',
      '--test-reporter-destination=stdout',
      `--test-reporter=${REPORTER}`,
      `--test-reporter-destination=${resultsFile}`,
      RUN_TEST,
      file,
    ],
    read: (records) => ({
      tests: records.filter(({ status }) => status),
      finished: records.some(({ finished }) => finished),
    }),
  }));
}
