import { Given, Then, When } from '@cucumber/cucumber';
import { expect } from 'chai';
import { expectRefused, record } from '../src/testing/actions.js';
import { succeeded } from '../src/testing/expect.js';
import { engineDriver } from '../src/testing/driver.js';
import { LOAD, planView } from '../src/testing/steps/plans.js';
import { scenarioOf } from './world.js';

const entry = { timestamp: '2026-03-01T09:00:00Z', event_type: 'step', result: 'allowed' };

async function load(world, plan, metadata) {
  const scenario = scenarioOf(world);
  record(scenario, LOAD, await scenario.driver.plans.load(plan, metadata));
}

Given('the plan {string} was loaded with an audit trail that says {string}', async function (plan, reason) {
  // Every optional field is filled, and not only in ASCII, for a move between stores to keep.
  const entries = [{ ...entry, guard_name: 'max_steps', reason, context: { note: 'déjà vu' } }];
  succeeded(await scenarioOf(this).driver.plans.load(plan, { audit_trail: { entries } }));
});

When('the plan {string} is loaded with nothing', function (plan) {
  return load(this, plan, {});
});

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

When(
  /^the store fails (early in|at the very end of) a load of new guardrails and a new audit trail into "(.*)"$/,
  async function (moment, plan) {
    // This load makes four writes.
    this.failAtWrite = moment === 'early in' ? 2 : 4;
    const metadata = { guardrails: { max_steps: 99 }, audit_trail: { entries: [entry, entry] } };
    const loading = scenarioOf(this).driver.plans.load(plan, metadata);
    expect(await loading.then((outcome) => outcome.ok).catch(() => false), 'the load went through').to.equal(
      false,
    );
  },
);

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
