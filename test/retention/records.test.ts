// What pruning leaves in the store, and what a flood of refusals does.
import { it } from 'node:test';
import { expect } from 'chai';
import { settleHold } from '../../src/engine/calls/admit.js';
import { collect } from '../../src/engine/collect.js';
import { eachRecord } from '../../src/engine/store.js';
import { succeeded } from '../../src/testing/expect.js';
import { engineFor, onEachStore, verdictOf } from '../support/engine.js';

const POLICY = {
  models: { atlas: { price: { input: 3, output: 15 } } },
  routing: { default_model: 'atlas' },
  budgets: { pilot: { max_cost: 10, when: true }, hourly: { max_cost: 10, per: 'hour', when: true } },
  guardrails: { required_confirmations: ['pay'] },
};
const DAY = 86_400;

function engineOn(test, store) {
  const engine = engineFor(test, POLICY, { store });
  const { holdpoint, context, pass } = engine;
  const call = (plan, report = {}, worst_case = 1) =>
    holdpoint.call({ plan, worst_case }, (running) => running.report(report));
  /** Keeps 90 days. */
  async function pruneAfter(days) {
    pass(days * DAY);
    succeeded(await holdpoint.prune({ before: '90d' }));
  }
  return { ...engine, call, pruneAfter, records: (kind) => collect(eachRecord(context().store, kind)) };
}

onEachStore('pruning', ({ newLocation }) => {
  it("leaves one total for a day's calls, with their tokens, over several prunings", async (test) => {
    const { call, pass, pruneAfter, records } = engineOn(test, await newLocation());
    await call('ticket', { cost: 4 });
    await call('ticket', { usage: { input_tokens: 900, output_tokens: 100 } });
    pass(7200);
    await call('ticket', { usage: { input_tokens: 500, output_tokens: 20 } });
    pass(-3600);
    await pruneAfter(90);
    expect(await records('charge')).to.have.length(2);
    await pruneAfter(1);
    const totals = await records('charge');
    expect(totals.map(({ usage }) => usage)).to.eql([{ input_tokens: 1400, output_tokens: 120 }]);
  });

  it("removes an estimate's hold, an expired approval, and the account of a period that is over", async (test) => {
    const { holdpoint, call, pruneAfter, records } = engineOn(test, await newLocation());
    const kinds = ['hold', 'approval', 'approval_pointer', 'account'];
    const counts = () => Promise.all(kinds.map(async (kind) => (await records(kind)).length));
    await call('ticket');
    await holdpoint.checkTools({ plan: 'ticket', calls: [{ name: 'pay' }] });
    expect(await counts()).to.eql([1, 1, 1, 2]);
    await pruneAfter(92);
    expect(await counts()).to.eql([0, 0, 0, 1]);
  });
});

onEachStore('the plan that the gateway made for a single call', ({ newLocation }) => {
  async function withLoneCall(test) {
    const engine = engineOn(test, await newLocation());
    const { hold } = succeeded(await engine.admit({ worst_case: '0.01' }));
    succeeded(await settleHold(engine.context(), hold.id, { cost: '0.01' }));
    return { ...engine, id: hold.plans[0] };
  }

  it('goes whole, and nobody can start it afresh, but its spend stays', async (test) => {
    const { holdpoint, call, pruneAfter, id } = await withLoneCall(test);
    await pruneAfter(91);
    expect(verdictOf(await call(id))).to.equal('conflict');
    const { rows } = succeeded(await holdpoint.spend({ by: ['plan'] }));
    expect(rows.map(({ plan, cost }) => [plan || null, cost])).to.eql([[null, '0.01']]);
  });

  for (const [what, change, verdict, spent] of [
    ['took a second call', ({ call, id }) => call(id), 'allowed', '2.01'],
    ['was stopped', ({ holdpoint, id }) => holdpoint.plans.stop(id), 'plan_stopped', '0.01'],
    [
      'was given guardrails',
      ({ holdpoint, id }) => holdpoint.plans.load(id, { guardrails: { max_steps: 1 } }),
      'step_limit',
      '0.01',
    ],
  ] as const) {
    it(`stays if it ${what}`, async (test) => {
      const engine = await withLoneCall(test);
      succeeded(await change(engine));
      await engine.pruneAfter(91);
      expect(verdictOf(await engine.call(engine.id))).to.equal(verdict);
      expect((await engine.plan(engine.id)).spent).to.equal(spent);
    });
  }

  for (const days of [2, 91]) {
    it(`leaves free an id of its form that was never used, after ${days} days`, async (test) => {
      const { call, pruneAfter } = await withLoneCall(test);
      await pruneAfter(days);
      expect(verdictOf(await call(`call_${'z'.repeat(31)}`))).to.equal('allowed');
    });
  }
});

onEachStore('a flood of refusals', ({ newLocation }) => {
  for (const [where, planOf, plans] of [
    ['one plan', () => 'ticket', 1],
    ['a new plan each', (index) => `plan-${index}`, 100],
  ] as const) {
    it(`in ${where} leaves 100 entries`, async (test) => {
      const { holdpoint, call, records } = engineOn(test, await newLocation());
      for (let index = 0; index < 130; index++) await call(planOf(index), {}, 11);
      const entries = await collect(holdpoint.audit.export());
      expect(entries.map(({ result }) => result)).to.eql(Array(100).fill('denied'));
      expect(await records('plan')).to.have.length(plans);
    });
  }
});
