import { test } from 'node:test';
import { expect } from 'chai';
import { createWorker } from '../../src/modules/tasks/worker.js';
import { succeeded } from '../../src/testing/expect.js';
import { rpc } from './support/client.js';
import { newGateway, PROVIDER_KEYS } from './support/gateway.js';
import { expectRefusal } from './support/replies.js';
import { requestFor } from './support/requests.js';

const sendWhatIsDue = (parts) =>
  createWorker(() => ({ ...parts, caller: { name: 'worker' } }), { env: PROVIDER_KEYS }).runDue();

test('a key whose last character is wrong reaches no provider', async (t) => {
  const { key, call, main } = await newGateway(t);
  const authorization = `Bearer ${key.replace(/.$/, (last) => (last === 'a' ? 'Q' : 'a'))}`;
  expectRefusal(await call(requestFor('chat', 'atlas'), { authorization }).ended, 401, 'invalid_key');
  expect(main.requests).to.have.length(0);
});

test("a key's budget binds the tasks that it adds over RPC", async (t) => {
  const policy = { budgets: { support: { max_cost: 1, per: 'total' } } };
  const { server, engine, parts, main } = await newGateway(t, policy);
  const { key } = succeeded(await engine.keys.create({ name: 'bob', role: 'agent', budget: 'support' }));
  const tasks = [{ id: 'large', prompt: 'A', model: 'atlas', max_output_tokens: 10_001 }];
  expect(await rpc(server.url, key, 'task.add', { tasks })).to.have.property('result');
  await sendWhatIsDue(parts);
  expect(succeeded(await engine.tasks.show('large'))).to.include({
    status: 'failed',
    error_code: 'budget_exhausted',
  });
  expect(main.requests).to.have.length(0);
});

test("a task is charged under its own labels and its key's", async (t) => {
  const { server, engine, parts } = await newGateway(t, { labels: ['team', 'customer'] });
  const { key } = succeeded(
    await engine.keys.create({ name: 'bob', role: 'agent', labels: { team: 'claims' } }),
  );
  await rpc(server.url, key, 'task.add', {
    tasks: [{ prompt: 'Hi', model: 'atlas', labels: { customer: 7 } }],
  });
  await sendWhatIsDue(parts);
  const { rows } = succeeded(await engine.spend({ by: ['team', 'customer'] }));
  expect(rows).to.have.length(1);
  expect(JSON.stringify(rows[0])).to.include('"team":"claims"').and.include('"customer":"7"');
});
