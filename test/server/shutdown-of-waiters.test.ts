import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { expect } from 'chai';
import { collect } from '../../src/engine/collect.js';
import { succeeded } from '../../src/testing/expect.js';
import { newGateway } from './support/gateway.js';
import { expectRefusal } from './support/replies.js';
import { requestFor } from './support/requests.js';
import { everythingIn } from './support/store-text.js';
import { eventually } from './support/waiting.js';

// Time for a request that was wrongly answered at once to show that.
const settle = () => setTimeout(50);

test('a request that waits for approval is told which, and its reply is kept', async (t) => {
  const policy = { guardrails: { required_confirmations: ['refund'] }, approvals: { wait_seconds: 60 } };
  const { server, engine, call, main, parts } = await newGateway(t, policy);
  main.script({ text: 'Marigold', tools: [{ name: 'refund', arguments: { amount: 40 } }] });
  const waiting = call(requestFor('chat', 'atlas'));
  const pending = () => collect<{ id: string }>(engine.approvals.list({ status: 'pending' }));
  await eventually(async () => expect(await pending()).to.have.length(1));
  await settle();
  expect(waiting.status).to.equal(undefined);
  await server.close();
  expectRefusal(await waiting.ended, 403, 'confirmation_required');
  expect(JSON.parse(waiting.text).error.approval_id).to.equal((await pending())[0].id);
  expect(await everythingIn(parts.store)).to.include('Marigold');
});

test('a request that waits for money is told to come back', async (t) => {
  const policy = { guardrails: { max_cost: 3 }, holds: { wait_seconds: 60 } };
  const { server, engine, call } = await newGateway(t, policy);
  succeeded(await engine.calls.admit({ plan: 'monday', model: 'atlas', worst_case: '2.50' }));
  const { keysChecked } = server;
  const waiting = call(requestFor('chat', 'atlas', { max_tokens: 10_000 }));
  await eventually(() => expect(server.keysChecked).to.be.above(keysChecked));
  await settle();
  expect(waiting.status).to.equal(undefined);
  await server.close();
  expectRefusal(await waiting.ended, 429, 'budget_held');
});
