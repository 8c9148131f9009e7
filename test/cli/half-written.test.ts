// A policy that is cut at the end of a line is still valid, and has lost its rules.
import { appendFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { it } from 'node:test';
import { expect } from 'chai';
import { watchFiles } from '../../src/app/watch-files.js';
import { openChecker } from '../../src/cli/checker.js';
import { scratchFolder } from '../support/scratch.js';

const REST = 'tools: { default: deny }\n';

function halfWritten() {
  const file = join(scratchFolder(), 'holdpoint.yaml');
  writeFileSync(file, 'guardrails: { max_steps: 5 }\n');
  return file;
}

it('does not tell of a file until it has stood still for a second', (test) => {
  test.mock.timers.enable({ apis: ['setInterval'] });
  const file = halfWritten();
  const changed = test.mock.fn();
  test.after(watchFiles(() => [file], changed, expect.fail));
  test.mock.timers.tick(1000);
  appendFileSync(file, REST);
  test.mock.timers.tick(1000);
  expect(changed.mock.callCount()).to.equal(0);
  test.mock.timers.tick(5000);
  expect(changed.mock.callCount()).to.equal(1);
});

it('has the hook wait for the rest of a file that is being written', async (test) => {
  const policyFile = halfWritten();
  const cli = { policyFile, store: 'memory', env: {}, atEnd: (end) => test.after(end) };
  // The first opening loads the code, so that the second has nothing but the file to wait for.
  utimesSync(policyFile, 0, 0);
  await openChecker(cli, { actor: 'hook' });
  appendFileSync(policyFile, '\n');
  setTimeout(() => appendFileSync(policyFile, REST), 100);
  const checker = await openChecker(cli, { actor: 'hook' });
  const outcome = await checker.check({ plan: 'p', calls: [{ name: 'pay' }] }, new AbortController().signal);
  expect(outcome.error?.code).to.equal('tool_denied');
});
