// One move of a worker at a time, for what happens between the moves. A lease lasts two minutes here, and the
// worker holds the money for its tasks' calls: 10,000 tokens out cost $1.00.
import { it } from 'node:test';
import { expect } from 'chai';
import { settleHold } from '../../src/engine/calls/admit.js';
import { collect } from '../../src/engine/collect.js';
import {
  claimTasks,
  finishTask,
  nextLines,
  renewLease,
  wakeDueTasks,
} from '../../src/modules/tasks/claims.js';
import { lineFor } from '../../src/modules/tasks/domain/queue.js';
import { succeeded } from '../../src/testing/expect.js';
import { engineFor, onEachStore } from '../support/engine.js';
import { DURABLE_STORES } from '../support/stores.js';

const POLICY = {
  providers: { main: { api: 'openai' } },
  models: { atlas: { provider: 'main', max_output_tokens: 10_000, price: { input: 0, output: 100 } } },
  routing: { default_model: 'atlas' },
};
const TERMS = {
  lease_seconds: 120,
  max_attempts: 20,
  calls_provider: true,
  estimate: () => ({ needs: {}, input_tokens: 0 }),
};
const INTERRUPTED = { kind: 'interrupted' };
const answerBy = (model) => ({ kind: 'completed', result: 'Done.', model });

/** `renew`, `finish` and `charge` act for the first worker that took the task. */
function queueOn(test, store, policy = {}) {
  const { holdpoint, context, pass } = engineFor(test, { ...POLICY, ...policy }, { store });
  const { tasks } = holdpoint;
  const taken = [];
  const firstClaimOf = (id) => taken.find(({ task }) => task.id === id);
  const add = async (...batch) =>
    succeeded(await tasks.add(batch.map((task) => ({ prompt: 'Go.', ...task }))));
  return {
    holdpoint,
    pass,
    add,
    addDependants: (count, id) => add(...Array(count).fill({ depends_on: [id] })),
    show: async (id) => succeeded(await tasks.show(id)),
    cancel: async (id) => succeeded(await tasks.cancel(id)),
    retry: async (id) => succeeded(await tasks.retry(id)),
    async take({ busy = false } = {}) {
      await wakeDueTasks(context());
      const { claims } = await claimTasks(context(), { ...TERMS, busy }, 10);
      taken.push(...claims);
      return claims.map(({ task }) => task.id);
    },
    async takeThoseWaitingForMoney() {
      for (const line of await nextLines(context(), undefined))
        await claimTasks(context(), TERMS, 10, lineFor(line));
    },
    renew: (id) => renewLease(context(), firstClaimOf(id)),
    finish: (id, end) => finishTask(context(), firstClaimOf(id), end),
    charge: async (id, cost) =>
      succeeded(await settleHold(context(), firstClaimOf(id).admitted.hold.id, { cost })),
  };
}

onEachStore('a task that a worker has taken', ({ newLocation }) => {
  async function withDraftTaken(test) {
    const queue = queueOn(test, await newLocation());
    await queue.add({ id: 'draft' });
    expect(await queue.take()).to.eql(['draft']);
    return queue;
  }

  it('is taken again one lease after its last renewal, and then cannot be renewed', async (test) => {
    const { pass, renew, take } = await withDraftTaken(test);
    pass(60);
    expect(await renew('draft')).to.equal(true);
    pass(119);
    expect(await take()).to.eql([]);
    pass(2);
    expect(await take()).to.eql(['draft']);
    expect(await renew('draft')).to.equal(false);
  });

  it('is given back, with no attempt counted, when the worker is interrupted', async (test) => {
    const { finish, show } = await withDraftTaken(test);
    await finish('draft', INTERRUPTED);
    expect(await show('draft')).to.include({ status: 'queued', attempts: 0, waiting_for: null });
  });

  it('waits for as long as a busy provider asks', async (test) => {
    const { finish, pass, take } = await withDraftTaken(test);
    const error = { code: 'provider_unavailable', message: 'It is busy.' };
    await finish('draft', { kind: 'transient', error, after_milliseconds: 30_000 });
    pass(29);
    expect(await take()).to.eql([]);
    pass(2);
    expect(await take()).to.eql(['draft']);
  });

  it('can start again, after a cancel and a retry, once its worker has noticed and stopped', async (test) => {
    const { cancel, retry, renew, finish, take } = await withDraftTaken(test);
    await cancel('draft');
    await retry('draft');
    expect(await renew('draft')).to.equal(false);
    expect(await take()).to.eql([]);
    await finish('draft', INTERRUPTED);
    expect(await take()).to.eql(['draft']);
  });

  it('cannot when the worker that stops is one from before the cancelled run', async (test) => {
    const { pass, cancel, retry, finish, take } = await withDraftTaken(test);
    pass(121);
    await take();
    await cancel('draft');
    await retry('draft');
    await finish('draft', INTERRUPTED);
    expect(await take()).to.eql([]);
  });

  // It may be why its worker died.
  for (const [priority, busy, expected] of [
    [-1, false, ['draft']],
    [-1, true, []],
    [1, false, ['light']],
  ] as const) {
    it(`runs alone after its worker died, beside ${JSON.stringify({ priority, busy })}`, async (test) => {
      const { pass, add, take } = await withDraftTaken(test);
      pass(121);
      await add({ id: 'light', priority });
      expect(await take({ busy })).to.eql(expected);
    });
  }

  for (const [model, reason] of [
    ['atlas', 'worker default'],
    ['wren', 'was unavailable'],
  ]) {
    it(`records that ${model} really answered`, async (test) => {
      const { finish, show } = await withDraftTaken(test);
      await finish('draft', answerBy(model));
      const task = await show('draft');
      expect(task).to.include({ status: 'completed', model });
      expect(task.reason).to.include(reason);
    });
  }

  it('fails its 501st dependant too when it is cancelled', async (test) => {
    const { add, addDependants, cancel, show } = await withDraftTaken(test);
    await addDependants(500, 'draft');
    await add({ id: 'review', depends_on: ['draft'], priority: 9 });
    await cancel('draft');
    expect(await show('review')).to.include({ status: 'failed', error_code: 'dependency_failed' });
  });

  it('tells its completion to a cancelled dependant that has many of its own', async (test) => {
    const { add, addDependants, cancel, retry, finish, take } = await withDraftTaken(test);
    await addDependants(500, 'draft');
    await add({ id: 'review', depends_on: ['draft'], priority: 9 });
    await addDependants(501, 'review');
    await cancel('review');
    await finish('draft', answerBy('atlas'));
    await take();
    await retry('review');
    expect(await take()).to.include('review');
  });
});

onEachStore('a task that cannot run yet', ({ newLocation }) => {
  it('waits for held money while a smaller one goes ahead, and fails once it is spent', async (test) => {
    const queue = queueOn(test, await newLocation(), { guardrails: { max_cost: 1 } });
    const sizes = Object.entries({ first: 6000, second: 6000, third: 4000 });
    await queue.add(
      ...sizes.map(([id, max_output_tokens]) => ({ id, plan_id: 'monday', max_output_tokens })),
    );
    expect(await queue.take({ busy: true })).to.eql(['first', 'third']);
    expect(await queue.show('first')).to.include({ status: 'running', attempts: 1 });
    expect(await queue.show('second')).to.include({ status: 'queued', attempts: 0, waiting_for: 'money' });
    await queue.charge('first', '0.60');
    await queue.takeThoseWaitingForMoney();
    expect(await queue.show('second')).to.include({ status: 'failed', error_code: 'budget_exhausted' });
  });

  it("does not hold up another customer's, whose money comes free first", async (test) => {
    const policy = { labels: ['customer'], budgets: { customers: { max_cost: 1, each: 'customer' } } };
    const queue = queueOn(test, await newLocation(), policy);
    for (const customer of ['a', 'b']) {
      const labels = { customer };
      await queue.add(
        { id: `${customer}1`, labels },
        { id: `${customer}2`, labels, max_output_tokens: 6000 },
      );
    }
    expect(await queue.take()).to.eql(['a1', 'b1']);
    await queue.charge('b1', '0.10');
    await queue.takeThoseWaitingForMoney();
    expect((await queue.show('a2')).status).to.equal('queued');
    expect((await queue.show('b2')).status).to.equal('running');
  });

  it('is on record once, however long it waits for a rate', async (test) => {
    const policy = { budgets: { burst: { max_calls: 1, per: 'minute', when: true } } };
    const { holdpoint, add, take, pass } = queueOn(test, await newLocation(), policy);
    const trailOf = async (id) =>
      (await collect(holdpoint.audit.export(`task:${id}`))).map(({ result }) => result);
    await add({ id: 'first' }, { id: 'second' }, { id: 'third' });
    await take();
    pass(60);
    expect(await take()).to.eql(['second']);
    expect(await trailOf('second')).to.eql(['denied', 'allowed']);
    expect(await trailOf('third')).to.eql(['denied']);
  });
});

onEachStore(
  'a restart',
  ({ newLocation }) =>
    it('loses no task', async (test) => {
      const store = await newLocation();
      const before = queueOn(test, store);
      await before.add({ id: 'draft' });
      await before.holdpoint.close();
      expect(await queueOn(test, store).take()).to.eql(['draft']);
    }),
  DURABLE_STORES,
);
