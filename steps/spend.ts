import { Then } from '@cucumber/cucumber';
import { expect } from 'chai';
import { parse } from 'yaml';
import { dollars, money } from '../src/core/money.js';
import { collect } from '../src/engine/collect.js';
import { eachRecord } from '../src/engine/store.js';
import { succeeded } from '../src/testing/expect.js';
import { scenarioOf } from './world.js';

const spendFor = (world: object, query: string) => scenarioOf(world).driver.spend(parse(`{ ${query} }`));

Then('the spend for {string} is:', async function (query, table) {
  const { rows } = succeeded(await spendFor(this, query));
  const [names, ...expected] = table.raw();
  expect(rows.map((row) => names.map((name) => String(row[name] ?? '')))).to.deep.equal(expected);
});

Then('the spend for {string} is refused, mentioning {string}', async function (query, words) {
  expect(await spendFor(this, query))
    .to.have.nested.property('error.message')
    .that.includes(words);
});

Then('the total spend by {string} equals what the plans have spent', async function (name) {
  const plans = await collect(scenarioOf(this).driver.plans.list());
  const spentByPlans = plans.reduce((sum, { spent }) => sum + money(spent), 0n);
  expect(succeeded(await spendFor(this, `by: [${name}]`)).total.cost).to.equal(dollars(spentByPlans));
});

Then('the audit trail for {string} has {int} entries', async function (range, count) {
  const entries = scenarioOf(this).driver.audit.export(undefined, parse(`{ ${range} }`));
  expect(await collect(entries)).to.have.length(count);
});

Then('the store has {int} accounts', async function (count) {
  expect(await collect(eachRecord(this.store, 'account'))).to.have.length(count);
});
