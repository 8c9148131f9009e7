import { Then, When } from '@cucumber/cucumber';
import { expect } from 'chai';
import { collect } from '../src/engine/collect.js';
import { eachRecord } from '../src/engine/store.js';
import { makeCall, moveToNewPlan } from '../src/testing/agent.js';
import { expectRows } from '../src/testing/tables.js';
import { scenarioOf } from './world.js';

When(
  'the agent makes {int} calls that could each cost {holdpoint-money}, each in a new plan',
  async function (count, worst_case) {
    for (let made = 0; made < count; made++) {
      moveToNewPlan(scenarioOf(this));
      await makeCall(scenarioOf(this), { worst_case });
    }
  },
);

Then('the store has {int} {string} record(s)', async function (count, kind) {
  expect(await collect(eachRecord(this.store, kind))).to.have.length(count);
});

Then('the trail has {int} refusals', async function (count) {
  const entries = await collect(scenarioOf(this).driver.audit.export());
  expect(entries.filter(({ result }) => result === 'denied')).to.have.length(count);
});

Then('no refusal was left out', async function () {
  expect(await collect(scenarioOf(this).driver.audit.refusals())).to.deep.equal([]);
});

Then('the refusals that were left out are:', async function (table) {
  expectRows('The list of refusals', await collect(scenarioOf(this).driver.audit.refusals()), table);
});

Then(
  'the store has one total, of {holdpoint-count} tokens in and {holdpoint-count} out',
  async function (input_tokens, output_tokens) {
    const totals = await collect(eachRecord(this.store, 'charge'));
    expect(totals.map(({ usage }) => usage)).to.deep.equal([{ input_tokens, output_tokens }]);
  },
);
