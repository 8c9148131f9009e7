import { Then, When } from '@cucumber/cucumber';
import { expect } from 'chai';
import { sweep } from '../src/engine/calls/holds.js';
import { redeliverReply, settleReply } from '../src/engine/tools/check.js';
import { record } from '../src/testing/actions.js';
import { startCalls, ticketOf, TOOL_CALL } from '../src/testing/agent.js';
import { contextOf } from './engine.js';
import { scenarioOf } from './world.js';

const REQUEST = 'the-request';
const REPLY = { status: 200, headers: {}, body: 'The reply' };

When('a reply of 1,000 tokens asks for the tool(s) {string}', async function (names) {
  const scenario = scenarioOf(this);
  await startCalls(scenario, { model: 'atlas', input_tokens: 0, max_output_tokens: 5000 });
  const hold = await this.store.get('hold', ticketOf(scenario).hold_id);
  const tools = names.split(', ').map((name) => ({ name, arguments: {} }));
  const usage = { input_tokens: 0, output_tokens: 1000 };
  const { refused } = await settleReply(contextOf(this), hold, { id: REQUEST, usage, tools }, () => REPLY);
  record(scenario, TOOL_CALL, refused ?? { ok: true, value: null });
});

When('the agent asks for that reply again', async function () {
  this.redelivery = await redeliverReply(contextOf(this), REQUEST, {});
  if (this.redelivery) record(scenarioOf(this), TOOL_CALL, this.redelivery);
});

When('what has expired is cleared away', function () {
  return sweep(contextOf(this));
});

Then('the agent gets the reply that was kept', function () {
  expect(this.redelivery).to.deep.equal({ ok: true, value: REPLY });
});

Then('the model would have to be asked again', function () {
  expect(this).to.have.property('redelivery', undefined);
});

Then(/^(no|one) reply is being kept$/, async function (count) {
  expect(await this.store.list('withheld', { limit: 10 })).to.have.length(count === 'no' ? 0 : 1);
});
