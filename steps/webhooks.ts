import { Given, Then, When } from '@cucumber/cucumber';
import { expect } from 'chai';
import { createHoldpoint } from '../src/app/holdpoint.js';
import { collect } from '../src/engine/collect.js';
import type { Context } from '../src/engine/context.js';
import { deliverDue, deliverSome } from '../src/modules/notify/deliver.js';
import { succeeded } from '../src/testing/expect.js';
import { scenarioState } from '../src/testing/scenario.js';
import { expectRows } from '../src/testing/tables.js';
import { SECRET, startReceiver } from '../test/notify/receiver.js';
import { type HoldpointWorld, scenarioOf } from './world.js';

const state = scenarioState<{ receiver?: ReturnType<typeof startReceiver> }>(() => ({}));

function receiverOf(world: HoldpointWorld) {
  const scenario = scenarioOf(world);
  if (!state(scenario).receiver) scenario.cleanups.push(async () => (await state(scenario).receiver).close());
  return (state(scenario).receiver ??= startReceiver());
}

function contextOf(world: HoldpointWorld, change: Partial<Context> = {}): Context {
  const { policy, clock, limits } = scenarioOf(world);
  return { policy: policy.policy, store: world.store, clock, limits, caller: { name: 'server' }, ...change };
}

const outboxOf = (world: HoldpointWorld) => collect(scenarioOf(world).driver.webhooks.list());

async function sendAfter(world: HoldpointWorld, seconds: number) {
  const { openSender } = await import('../src/modules/notify/send.js');
  const { clock } = scenarioOf(world);
  clock.time += seconds * 1000;
  const sender = openSender({ OPS_URL: (await receiverOf(world)).url, OPS_SECRET: SECRET }, clock);
  await deliverDue(contextOf(world), sender.send).finally(() => sender.close());
}

Given('the receiver answers with the status {int}', async function (this: HoldpointWorld, status) {
  (await receiverOf(this)).status = status;
});

Given('a server has taken the message and died', function (this: HoldpointWorld) {
  const context = contextOf(this);
  return new Promise((taken) => {
    void deliverSome(context, context.policy.notify[0], () => new Promise(() => taken(undefined)));
  });
});

Given('an operator with no policy grants the request', async function (this: HoldpointWorld) {
  const policy = { ...contextOf(this).policy, notify: [], hash: null };
  const { approvals } = createHoldpoint(() => contextOf(this, { policy }));
  succeeded(await approvals.grant((await collect(approvals.list()))[0].id));
});

When('the outbox is sent after {holdpoint-duration}', function (this: HoldpointWorld, seconds) {
  return sendAfter(this, seconds);
});

When('the outbox is sent every hour for {int} hours', async function (this: HoldpointWorld, hours) {
  for (let hour = 0; hour < hours; hour++) await sendAfter(this, 3600);
});

When('{int} servers send the outbox at once', function (this: HoldpointWorld, length) {
  return Promise.all(Array.from({ length }, () => sendAfter(this, 0)));
});

When('an operator retries the failed messages', async function (this: HoldpointWorld) {
  for (const { id } of await outboxOf(this)) succeeded(await scenarioOf(this).driver.webhooks.retry(id));
});

When('the store cannot keep the message of a second request', async function (this: HoldpointWorld) {
  const transact: Context['store']['transact'] = (keys, decide) =>
    this.store.transact(keys, (transaction) =>
      decide({
        ...transaction,
        put(kind, record) {
          if (kind === 'webhook') throw new Error('injected failure');
          transaction.put(kind, record);
        },
      }),
    );
  const store = new Proxy(this.store, { get: (real, name) => (name === 'transact' ? transact : real[name]) });
  const failure = await createHoldpoint(() => contextOf(this, { store }))
    .checkTools({ plan: 'second', calls: [{ name: 'issue_refund' }] })
    .catch((error) => error.message);
  expect(failure).to.equal('injected failure');
});

Then('there is 1 approval and 1 message', async function (this: HoldpointWorld) {
  expect(await collect(scenarioOf(this).driver.approvals.list())).to.have.length(1);
  expect(await outboxOf(this)).to.have.length(1);
});

Then('the receiver has had {int} request(s)', async function (this: HoldpointWorld, count) {
  expect((await receiverOf(this)).requests).to.have.length(count);
});

Then('the outbox is empty', async function (this: HoldpointWorld) {
  expect(await outboxOf(this)).to.deep.equal([]);
});

Then('the outbox holds:', async function (this: HoldpointWorld, table) {
  expectRows('The outbox', await outboxOf(this), table);
});
