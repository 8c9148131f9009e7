import { Then } from '@cucumber/cucumber';
import { expect } from 'chai';
import { eventually } from '../test/server/support/waiting.js';
import { everythingIn } from '../test/server/support/store-text.js';
import { gatewayOf, lastExchange } from './gateway-state.js';

Then('the store mentions {string}', async function (words) {
  expect(await everythingIn(this.store)).to.include(words);
});

Then('the store does not mention {string}', async function (words) {
  expect(await everythingIn(this.store)).not.to.include(words);
});

Then('the ids of all plans are {string}', async function (listed) {
  const plans = await this.store.list('plan', { limit: 10 });
  expect(plans.map(({ id }) => id)).to.have.members(listed.split(', '));
});

Then('the log is JSON lines, one of which has the values {string}', function (listed) {
  return eventually(() => {
    const { log } = gatewayOf(this);
    const lines = log.trimEnd().split('\n');
    const values = lines.map((line) => Object.values(JSON.parse(line)).map(String));
    const hasAll = (found) => listed.split(', ').every((value) => found.includes(value));
    expect(values.some(hasAll), log).to.equal(true);
  });
});

Then("the log's last line names the approval that is pending", async function () {
  const [{ id }] = await this.store.list('approval', { limit: 1 });
  expect(JSON.parse(gatewayOf(this).log.trimEnd().split('\n').at(-1))).to.include({ approval_id: id });
});

Then('the metric {word} adds up to {float} where {string}', function (name, total, labels) {
  const { text } = lastExchange(this);
  const samples = text
    .split('\n')
    .filter(
      (line) => line.split(/[{ ]/)[0] === name && labels.split(',').every((pair) => line.includes(pair)),
    );
  const sum = samples.reduce((all, line) => all + Number(line.split(' ').at(-1)), 0);
  expect(sum, text).to.be.closeTo(total, 1e-9);
});
