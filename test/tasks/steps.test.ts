// A task on a runner of its own is a step of its plan, and nothing in the books.
import { it } from 'node:test';
import { expect } from 'chai';
import { openHoldpoint } from '../../src/index.js';

async function open(tasks, document = {}) {
  const clock = { time: 0, now: () => clock.time };
  const policy = { routing: { default_model: 'atlas' }, guardrails: { max_steps: 1 }, ...document };
  const engine = openHoldpoint({ policy: { document: policy }, store: 'memory', clock });
  await engine.tasks.add(tasks.map((id) => ({ id, prompt: 'Go.', plan_id: 'p' })));
  return { engine, clock, show: async (id) => (await engine.tasks.show(id)).value };
}

const refusal = () => ({ ok: false, error: { code: 'forbidden', message: 'No.' } });

it('leaves one audit entry, and no hold to expire or charge to report', async () => {
  const { engine, clock } = await open(['a'], { budgets: { all: { max_cost: 1, when: true } } });
  await engine.worker({ run: () => null }).runDue();
  clock.time = 3_600_000;
  await engine.worker({ run: () => null }).run({ drain: true });
  expect((await engine.plans.show('p')).value).to.include({ audit_entries: 1 });
  expect((await engine.spend({ since: '1970-01-01' })).value.rows).to.eql([]);
});

it('takes the step of a failed attempt again, also in a replay, and gives none to a task that was refused', async () => {
  const { engine, show } = await open(['a', 'b']);
  await engine.worker({ run: refusal }).runDue();
  await engine.tasks.retry('a');
  await engine.worker({ run: () => null }).runDue();
  await engine.tasks.retry('b');
  await engine.worker({ run: () => null }).runDue();
  expect([(await show('a')).status, (await show('b')).error_code]).to.eql(['completed', 'step_limit']);
  expect(await engine.replay()).to.include({ calls: 4, changed: 0 });
});

it('takes the step again after its worker has died', async () => {
  const { engine, clock, show } = await open(['a']);
  const dead = engine.worker({ run: () => new Promise(() => undefined), lease_seconds: 600 });
  const dying = dead.runDue();
  while ((await show('a')).status !== 'running');
  clock.time = 601_000;
  await engine.worker({ run: () => null }).runDue();
  dead.hangUp();
  await dying;
  expect(await show('a')).to.include({ status: 'completed', attempts: 2 });
});
