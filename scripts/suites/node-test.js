import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../processes.js';

const REPORTER = new URL('node-test-reporter.js', import.meta.url);

/** A suite for each test file. It runs without `--test`, which would count an empty file as a pass. */
export function nodeTestSuites() {
  const names = readdirSync(join(ROOT, 'test'), { recursive: true });
  const files = names.flatMap((name) => (name.endsWith('.test.ts') ? join('test', name) : [])).sort();
  return files.map((file) => ({
    name: file,
    args: (resultsFile) => [
      '--loader=ts-node/esm',
      '--test-reporter=spec',
      '--test-reporter-destination=stdout',
      `--test-reporter=${REPORTER}`,
      `--test-reporter-destination=${resultsFile}`,
      file,
    ],
    read: (records) => ({
      tests: records.filter(({ status }) => status),
      finished: records.some(({ finished }) => finished),
    }),
  }));
}
