import { setTimeout } from 'node:timers/promises';
import { Given, Then, When } from '@cucumber/cucumber';
import { expect } from 'chai';
import { eventually } from '../test/server/support/waiting.js';
import { start } from './gateway-requests.js';
import { gatewayOf } from './gateway-state.js';

// Time for a request that was wrongly answered at once to show that.
const SETTLING_MILLISECONDS = 50;

Given('the agent is kept waiting on {request}', async function (sent) {
  const gateway = gatewayOf(this);
  const { keysChecked } = gateway;
  gateway.running = start(this, sent);
  await eventually(() => expect(gateway.keysChecked).to.be.above(keysChecked));
  await setTimeout(SETTLING_MILLISECONDS);
  expect(gateway.running.status, gateway.running.text).to.equal(undefined);
});

When('the gateway shuts down', async function () {
  const gateway = gatewayOf(this);
  await gateway.server.close();
  gateway.server = undefined;
});

Then('the waiting request gets the status {int}', async function (expected) {
  const { status, text } = await gatewayOf(this).running.ended;
  expect(status, text).to.equal(expected);
});

Then('{string} got the output limits {string}', function (provider, listed) {
  const limits = gatewayOf(this).providers[provider].requests.map(({ body }) => body['max_tokens']);
  expect(limits.join(', ')).to.equal(listed);
});

Given('the agent waits for approval of {request}', async function (sent) {
  const gateway = gatewayOf(this);
  gateway.running = start(this, sent);
  await eventually(async () => expect(await this.store.list('approval', { limit: 1 })).to.have.length(1));
  await setTimeout(SETTLING_MILLISECONDS);
  expect(gateway.running.text).not.to.match(/refund|_required/);
});

Then('the waiting request ends with the tool call {string}', async function (name) {
  const { status, text } = await gatewayOf(this).running.ended;
  expect(status, text).to.equal(200);
  expect(text).to.include(`"${name}"`).and.not.to.include('confirmation_required');
});
