import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { compare, judge, secondsFor } from '../parts/compare.js';
import { CLI, inRepository, newFolder } from '../parts/setup.js';

const SCENARIOS = [
  'Given the setting "region" is "eu"\nAnd the setting "live_provider" is on\nWhen the "nightly" preflight runs\nThen the run is refused with "live_provider_not_approved"',
  'Given the task includes an image\nWhen a task with no tier is routed\nThen it goes to "atlas"',
  'Given a session on "wren"\nWhen the user picks "sage"\nThen the user is asked to confirm\nAnd the session is on "wren"',
  'Given the agent has spent $1.50\nWhen the agent makes a call that could cost $0.51\nThen the call is refused with "budget_exhausted"',
];

function project(count) {
  const cwd = newFolder();
  mkdirSync(join(cwd, 'features'));
  const scenarios = Array.from(
    { length: count },
    (_, index) => `Example: Number ${index}\n${SCENARIOS[index % SCENARIOS.length]}\n`,
  );
  writeFileSync(join(cwd, 'features', 'many.feature'), `Feature: Many\n${scenarios.join('')}`);
  const cucumber = JSON.stringify(inRepository('node_modules/@cucumber/cucumber'));
  writeFileSync(join(cwd, 'features', 'steps.cjs'), `require(${cucumber}).defineStep(/^.*$/, () => {});`);
  return (...args) => secondsFor(() => execFileSync(process.execPath, args, { cwd, stdio: 'ignore' }));
}

export async function measure() {
  const [usual, large] = [project(1000), project(10_000)];
  const test = [CLI, 'test', 'features', '--policy', inRepository('examples/support-agent/holdpoint.yaml')];
  const times = await compare(
    '1,000 scenarios, start to exit',
    'seconds',
    {
      'holdpoint test': () => usual(...test),
      'holdpoint test, 10× scenarios': () => large(...test),
      'Cucumber, with a step that does nothing': () =>
        usual(inRepository('node_modules/@cucumber/cucumber/bin/cucumber.js')),
    },
    7,
  );
  judge("times Cucumber's time", times['holdpoint test'] / times['Cucumber, with a step that does nothing'], {
    atMost: 2.5,
  });
  judge(
    'times the cost, at 10× the scenarios',
    times['holdpoint test, 10× scenarios'] / times['holdpoint test'],
    { atMost: 10 },
  );
}
