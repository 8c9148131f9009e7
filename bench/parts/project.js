import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { secondsFor } from './compare.js';
import { CLI, inRepository, newFolder } from './setup.js';

export const CUCUMBER = inRepository('node_modules/@cucumber/cucumber/bin/cucumber.js');
export const EMPTY_CUCUMBER = [CUCUMBER, '--require', 'no-steps.cjs'];
export const HOLDPOINT_TEST = [
  CLI,
  'test',
  'features',
  '--policy',
  inRepository('examples/support-agent/holdpoint.yaml'),
];

/** A folder with one feature, which has a scenario for each text of steps. */
export function projectWith(scenarios) {
  const folder = newFolder();
  const feature = join(folder, 'features', 'many.feature');
  mkdirSync(join(folder, 'features'));
  const examples = scenarios.map((steps, index) => `Example: Number ${index}\n${steps}\n`);
  writeFileSync(feature, `Feature: Many\n${examples.join('')}`);
  const cucumber = JSON.stringify(inRepository('node_modules/@cucumber/cucumber'));
  writeFileSync(join(folder, 'no-steps.cjs'), `require(${cucumber}).defineStep(/^.*$/, () => {});`);
  const timeOf =
    (args, cwd = folder) =>
    () =>
      secondsFor(() => execFileSync(process.execPath, args, { cwd, env: {}, stdio: 'ignore' }));
  return { folder, feature, timeOf };
}
