import { Then } from '@cucumber/cucumber';
import { expect } from 'chai';
import { money } from '../src/core/money.js';
import { planView } from '../src/testing/steps/plans.js';
import { eventually } from '../test/server/support/waiting.js';
import { gatewayOf, lastExchange } from './gateway-state.js';
import { expectValues } from './json-values.js';
import { scenarioOf } from './world.js';

export const replyOf = (world: object) => JSON.parse(lastExchange(world).text);

function expectStatus(world: object, expected: number): void {
  const { status, text } = lastExchange(world);
  expect(status, text.slice(0, 2000)).to.equal(expected);
}

Then('the status is {int}', function (status) {
  expectStatus(this, status);
});

Then('the request is refused with {int} {string}', function (status, code) {
  expectStatus(this, status);
  const { sent, headers, text } = lastExchange(this);
  const { type, error } = replyOf(this);
  expect(headers['content-type']).to.include('application/json');
  expect(error.code, text).to.equal(code);
  expect(error.message, 'error.message').to.be.a('string').and.not.equal('');
  expect(error.type, 'error.type').to.be.a('string');
  expect(type, "the mark of Anthropic's shape").to.equal(sent.path === '/v1/messages' ? 'error' : undefined);
});

Then('the error names the approval that is pending', async function () {
  const pending = [];
  for await (const { id } of gatewayOf(this).engine.approvals.list({ status: 'pending' })) pending.push(id);
  expect(pending).to.have.length(1);
  expect(lastExchange(this).text).to.match(new RegExp(`"approval_id": ?"${pending[0]}"`));
});

Then('no approval was opened', async function () {
  for await (const approval of gatewayOf(this).engine.approvals.list()) expect.fail(JSON.stringify(approval));
});

Then('the reply has:', function (table) {
  expectValues(replyOf(this), table);
});

Then('the reply is exactly:', function (text) {
  expect(lastExchange(this).text.trimEnd()).to.equal(text);
});

Then('the reply is empty', function () {
  expect(lastExchange(this).text).to.equal('');
});

Then('the reply contains {string}', function (part) {
  expect(lastExchange(this).text).to.include(part);
});

Then('the reply does not contain {string}', function (part) {
  const { headers, text } = lastExchange(this);
  expect(JSON.stringify(headers) + text).not.to.include(part);
});

Then('the reply header {string} is {string}', function (name, value) {
  expect(lastExchange(this).headers[name], `${name} of ${lastExchange(this).text}`).to.equal(value);
});

Then('the reply has no header {string}', function (name) {
  expect(lastExchange(this).headers).not.to.have.property(name);
});

Then('the reply says how many seconds to wait', function () {
  expect(lastExchange(this).headers['retry-after']).to.match(/^[1-9]\d*$/);
});

Then('the reply comes from {string}', function (model) {
  expectStatus(this, 200);
  expect(lastExchange(this).headers['x-holdpoint-model']).to.equal(model);
});

Then('the listed models include {string} but not {string}', function (listed, unlisted) {
  const names = replyOf(this).data.map(({ id }) => id);
  expect(names).to.include.members(listed.split(', ')).and.not.include(unlisted);
});

Then('the plan soon holds nothing', function () {
  return eventually(async () => expect((await planView(scenarioOf(this))).held).to.equal('0.00'));
});

Then('the plan holds between {holdpoint-money} and {holdpoint-money}', async function (least, most) {
  const { held } = await planView(scenarioOf(this));
  expect(money(least) <= money(held) && money(held) <= money(most), `It holds $${held}`).to.equal(true);
});
