import { Then, When } from '@cucumber/cucumber';
import { expect } from 'chai';
import { succeeded } from '../src/testing/expect.js';
import { engineDriver } from '../src/testing/index.js';
import { scenarioOf } from './world.js';

const entry = { timestamp: '2026-03-01T09:00:00Z', event_type: 'step', result: 'allowed' };

async function load(world, plan, metadata) {
  const scenario = scenarioOf(world);
  scenario.attempt(await scenario.driver.plans.load(plan, metadata));
}

When('the plan {string} is loaded with {holdpoint-count} required confirmations', function (plan, count) {
  const required_confirmations = Array.from({ length: count }, (_, index) => `action_${index}`);
  return load(this, plan, { guardrails: { required_confirmations } });
});

When(
  'the plan {string} is loaded with {holdpoint-count} {word} audit entries',
  function (plan, count, quality) {
    const entries = Array(count).fill({ valid: entry, malformed: { nonsense: true } }[quality]);
    return load(this, plan, { audit_trail: { entries } });
  },
);

When('the store fails at write {int} of a load of both parts into {string}', async function (write, plan) {
  this.failAtWrite = write;
  const metadata = { guardrails: { max_steps: 99 }, audit_trail: { entries: [entry, entry] } };
  const loading = scenarioOf(this).driver.plans.load(plan, metadata);
  expect(await loading.then((outcome) => outcome.ok).catch(() => false), 'the load went through').to.equal(
    false,
  );
});

When('the plan {string} is exported and loaded into another store', async function (plan) {
  const { driver, clock, limits, policy } = scenarioOf(this);
  const other = engineDriver({ policy: () => policy.policy, clock, limits }, this.newStore());
  this.exported = succeeded(await driver.plans.export(plan));
  succeeded(await other.plans.load(plan, JSON.parse(JSON.stringify(this.exported))));
  this.exportedAgain = succeeded(await other.plans.export(plan));
  await other.close();
});

Then('the other store exports the very same guardrails, counters and audit trail', function () {
  expect(this.exported.audit_trail.entries).to.not.deep.equal([]);
  expect(this.exportedAgain).to.deep.equal(this.exported);
});

Then('the refusal lists {int} fault(s)', function (count) {
  expect(scenarioOf(this).refusal.faults).to.have.length(count);
});

Then('the plan {string} shows {holdpoint-count} audit entries', async function (plan, count) {
  expect(succeeded(await scenarioOf(this).driver.plans.show(plan)).audit_entries).to.equal(count);
});
