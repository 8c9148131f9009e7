import { it } from 'node:test';
import { expect } from 'chai';
import { openHoldpoint } from '../../src/index.js';
import { startScriptedProvider } from '../../src/testing/index.js';
import { closing } from '../support/scratch.js';

function open(document = {}) {
  const clock = { time: 0, now: () => clock.time };
  const engine = openHoldpoint({
    policy: { document: { routing: { default_model: 'atlas' }, ...document } },
    store: 'memory',
    clock,
  });
  return { engine, clock, show: async (id) => (await engine.tasks.show(id)).value };
}

it('runs other work past a line of tasks that wait for held money, and records each refusal once', async (test) => {
  const { url } = closing(test, await startScriptedProvider());
  const { engine, clock, show } = open({
    providers: { main: { api: 'openai', base_url: url } },
    models: { atlas: { provider: 'main', max_output_tokens: 100, price: { input: 1, output: 1 } } },
    guardrails: { max_cost: 1 },
  });
  const { hold_id } = (await engine.calls.admit({ plan: 'p', worst_case: 1 })).value;
  await engine.tasks.add([
    ...Array(20).fill({ prompt: 'Wait.', plan_id: 'p', priority: 1 }),
    { id: 'other', prompt: 'Go.' },
  ]);
  for (; clock.time < 5000; clock.time += 1000) await engine.worker().runDue();
  expect([(await show('other')).status, (await engine.plans.show('p')).value.audit_entries]).to.deep.equal([
    'completed',
    21,
  ]);

  await engine.calls.release(hold_id);
  expect(await engine.worker().runDue()).to.deep.equal({ completed: 20, failed: 0 });
  expect(await engine.replay()).to.include({ calls: 22, changed: 0 });
});

it("starts the clock of a task's own plan again when it is retried, also in a replay", async () => {
  const { engine, clock, show } = open({ guardrails: { max_seconds: 2 } });
  await engine.tasks.add([{ id: 'a', prompt: 'Go.' }]);
  await engine.worker({ run: () => ({ ok: false, error: { code: 'forbidden', message: 'No.' } }) }).runDue();
  clock.time = 60_000;
  await engine.tasks.retry('a');
  await engine.worker({ run: () => 'done' }).runDue();
  expect([(await show('a')).status, (await engine.replay()).changed]).to.deep.equal(['completed', 0]);
});

it('does not start a cancelled task again while its old run may be going on', async () => {
  const { engine, show } = open();
  await engine.tasks.add([{ id: 'a', prompt: 'Go.' }]);
  const seen = [];
  async function run({ attempt }) {
    if (attempt > 1) return 'second';
    await engine.tasks.cancel('a');
    await engine.tasks.retry('a');
    seen.push(await engine.worker({ run }).runDue());
    return 'first';
  }
  await engine.worker({ run }).runDue();
  expect([seen, (await show('a')).result]).to.deep.equal([[{ completed: 0, failed: 0 }], 'second']);
});

it('takes the output of a program that has left something running', async () => {
  const { engine, show } = open();
  await engine.tasks.add([{ id: 'a', prompt: 'Go.' }]);
  await engine.worker({ exec: 'sleep 60 & echo $!', timeout_seconds: 30, max_attempts: 1 }).runDue();
  const { status, result } = await show('a');
  expect(status).to.equal('completed');
  process.kill(Number(result));
});

it('tries again when a function passes on an outage', async () => {
  const { engine, show } = open();
  await engine.tasks.add([{ id: 'a', prompt: 'Go.' }]);
  await engine
    .worker({ run: () => ({ ok: false, error: { code: 'provider_unavailable', message: 'Down.' } }) })
    .runDue();
  expect(await show('a')).to.include({ status: 'queued', waiting_for: 'retry' });
});

it('does not start a worker that is pinned to a model which no provider could serve', () => {
  expect(() => open({ models: { atlas: {} } }).engine.worker({ model: 'atlsa' })).to.throw(
    'Did you mean atlas?',
  );
});

it('remembers an idempotency key that came with a repeat of a task', async () => {
  const { tasks } = open().engine;
  await tasks.add([{ id: 'a', prompt: 'Go.' }]);
  await tasks.add([{ id: 'a', prompt: 'Go.', idempotency_key: 'k' }]);
  expect((await tasks.add([{ prompt: 'Other.', idempotency_key: 'k' }])).error.faults[0].code).to.equal(
    'idempotency_conflict',
  );
});
