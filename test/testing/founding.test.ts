// The four founding folders are a user's to copy, whatever the policy of their project says.
import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { it } from 'node:test';
import { expect } from 'chai';
import { scratchFolder } from '../support/scratch.js';

const FOUNDING = readdirSync('features').filter((name) => /^\d-/.test(name));

const holdpoint = (cwd, ...words) =>
  spawnSync(process.execPath, [resolve('dist/cli/bin.js'), ...words], { cwd, env: {}, encoding: 'utf8' });

function testIn(cwd) {
  const { status, stdout, stderr } = holdpoint(cwd, 'test', '--json');
  expect(status, stderr).to.equal(0);
  return JSON.parse(stdout);
}

function copyFoundingTo(cwd) {
  expect(FOUNDING).to.have.length(4);
  for (const name of FOUNDING)
    cpSync(join('features', name), join(cwd, 'features', name), { recursive: true });
}

it('passes, unchanged, beside the features that init wrote', () => {
  const cwd = scratchFolder();
  holdpoint(cwd, 'init');
  const alone = testIn(cwd).passed;
  copyFoundingTo(cwd);
  expect(testIn(cwd).passed - alone).to.be.above(200);
});

it('passes under a policy that refuses everything, and claims to cover none of its rules', () => {
  const cwd = scratchFolder();
  const policy = `
    guardrails: { max_steps: 0 }
    guards: { cost: { input_above: 1 } }
    model_rules: [{ name: eu_only, require: '"eu" in model.tags' }]
    gates: { nightly: { rules: [{ code: wrong_region, require: 'false' }] } }`;
  writeFileSync(join(cwd, 'holdpoint.yaml'), policy);
  copyFoundingTo(cwd);
  expect(testIn(cwd).uncovered).to.have.length(4);
});
