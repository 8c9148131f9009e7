import { Given, Then, When } from '@cucumber/cucumber';
import { expect } from 'chai';
import { dollars } from '../src/core/money.js';
import { collect } from '../src/engine/collect.js';
import { actionKind, expectRefused, record } from '../src/testing/actions.js';
import { ticketOf } from '../src/testing/agent.js';
import { succeeded } from '../src/testing/expect.js';
import { scenarioOf } from './world.js';

const CORRECTION = actionKind(
  'correction',
  'When the operator corrects the charge to $0.10 because "A typo"',
);

function correct(world: object, cost: string, reason = 'The bill') {
  const scenario = scenarioOf(world);
  return scenario.driver.charges.correct(ticketOf(scenario).hold_id, { cost, reason });
}

Given('the operator has corrected the charge to {holdpoint-money}', async function (cost) {
  succeeded(await correct(this, cost));
});

When('the operator corrects the charge to {holdpoint-money} because {string}', async function (cost, reason) {
  record(scenarioOf(this), CORRECTION, await correct(this, cost, reason));
});

When('the operator corrects the charge of the first call to {holdpoint-money}', async function (cost) {
  const { charges } = scenarioOf(this).driver;
  const [{ hold_id }] = await collect(charges.list());
  succeeded(await charges.correct(hold_id, { cost, reason: 'The bill' }));
});

Then('the budget {string} has been charged {holdpoint-money}', async function (name, amount) {
  const budgets = await collect(scenarioOf(this).driver.budgets.list());
  expect(budgets.find((budget) => budget.name === name).spent).to.equal(amount);
});

Then(
  'the charges add up to {holdpoint-money}, of which {holdpoint-money} is estimated',
  async function (total, estimated) {
    const [sum] = await this.store.sumCharges({ from: 0, to: scenarioOf(this).clock.now() + 1 });
    expect([dollars(sum.cost), dollars(sum.estimated_cost)]).to.deep.equal([total, estimated]);
    expect(await collect(scenarioOf(this).driver.charges.list())).to.have.length(sum.estimated_calls);
  },
);

Then(
  'the audit trail gives {string} as the reason for changing {holdpoint-money} to {holdpoint-money}',
  async function (reason, before, after) {
    const entry = (await collect(scenarioOf(this).driver.audit.export())).at(-1);
    expect(entry).to.include({ event_type: 'charge_correction', reason });
    expect(entry.context).to.deep.include({ cost: after, previous: { cost: before, estimated: true } });
  },
);

Then('the latest charge is its hold', async function () {
  const { context } = (await collect(scenarioOf(this).driver.audit.export())).at(-1);
  expect(context).to.include({ cost: context.held, estimated: true });
  expect(Number(context.held)).to.be.above(0);
});
