import { describe, it } from 'node:test';
import { expect } from 'chai';
import fc from 'fast-check';
import { openHoldpoint } from '../../src/index.js';
import { STORE_KINDS } from '../support/stores.js';

const PARENTS = { root: undefined, left: 'root', right: 'root', leaf: 'left' };
const BUDGET_CENTS = 700;
const LEASE_SECONDS = 300;
const policy = {
  document: { routing: { default_model: 'm' }, budgets: { team: { max_cost: BUDGET_CENTS / 100 } } },
};

const asDollars = (cents) => (cents / 100).toFixed(2);
const lineage = (plan) => (plan ? [plan, ...lineage(PARENTS[plan])] : []);

/** The rules again, in whole cents and with nothing else in the way. */
class SimpleModel {
  now = 0;
  holds = [];
  onBudget = new Set();
  purses = Object.fromEntries(
    [...Object.keys(PARENTS), 'team'].map((name) => [
      name,
      { limit: name === 'team' ? BUDGET_CENTS : Infinity, spent: 0, held: 0 },
    ]),
  );

  admit(names, cents) {
    const purses = names.map((name) => this.purses[name]);
    if (cents > 0 && purses.some(({ limit, spent }) => spent + cents > limit)) return 'budget_exhausted';
    if (cents > 0 && purses.some(({ limit, spent, held }) => spent + held + cents > limit))
      return 'budget_held';
    for (const purse of purses) purse.held += cents;
    this.holds.push({ purses, cents, due: this.now + LEASE_SECONDS, state: 'held' });
    return 'admitted';
  }

  end(hold, cents, state = 'ended') {
    if (hold.state === 'ended') return;
    for (const purse of hold.purses) {
      purse[hold.state] -= hold.cents;
      purse.spent += cents;
    }
    hold.state = state;
  }

  wait(seconds) {
    this.now += seconds;
    for (const hold of this.holds)
      if (hold.state === 'held' && hold.due <= this.now) this.end(hold, hold.cents, 'spent');
  }
}

const plan = fc.constantFrom(...Object.keys(PARENTS));
const cents = fc.integer({ min: 0, max: 12 }).map((quarters) => quarters * 25);
const move = (type, fields) => fc.record({ type: fc.constant(type), ...fields });
const moves = fc.array(
  fc.oneof(
    { weight: 4, arbitrary: move('admit', { plan, cents, budget: fc.constantFrom('team', undefined) }) },
    { weight: 2, arbitrary: move('settle', { which: fc.nat(), cents }) },
    { weight: 1, arbitrary: move('release', { which: fc.nat() }) },
    { weight: 1, arbitrary: move('wait', { seconds: fc.constantFrom(100, 200, 300) }) },
    { weight: 2, arbitrary: move('load', { plan, limit: cents.map((value) => value * 3), cents }) },
  ),
  { minLength: 15, maxLength: 40 },
);

async function play(engine, model, ids, step) {
  const index = step.which % ids.length;
  if (step.type === 'admit') {
    const call = { plan: step.plan, budget: step.budget, worst_case: asDollars(step.cents) };
    const outcome = await engine.calls.admit(call);
    const onBudget = step.budget !== undefined || lineage(step.plan).some((id) => model.onBudget.has(id));
    const expected = model.admit([...lineage(step.plan), ...(onBudget ? ['team'] : [])], step.cents);
    if (outcome.ok && onBudget) model.onBudget.add(step.plan);
    expect(outcome.ok ? 'admitted' : outcome.error.code).to.equal(expected);
    if (outcome.ok) ids.push(outcome.value.hold_id);
    return expected;
  }
  if (step.type === 'wait') model.wait(step.seconds);
  else if (step.type === 'load') {
    await engine.plans.load(step.plan, {
      guardrails: { max_cost: asDollars(step.limit) },
      counters: { spent: asDollars(step.cents) },
    });
    Object.assign(model.purses[step.plan], {
      limit: step.limit,
      spent: Math.max(model.purses[step.plan].spent, step.cents),
    });
  } else if (ids.length > 0) {
    await (step.type === 'settle'
      ? engine.calls.settle(ids[index], { cost: asDollars(step.cents) })
      : engine.calls.release(ids[index]));
    model.end(model.holds[index], step.cents ?? 0);
  }
  return step.type;
}

for (const { name, durable, skip, newLocation } of STORE_KINDS) {
  describe(`on ${name}`, { skip }, () => {
    it('matches a simple model through random holds, settlements, expiries, children and loads', async () => {
      const seen = new Set();
      const matches = fc.asyncProperty(moves, async (steps) => {
        const model = new SimpleModel();
        const engine = openHoldpoint({
          policy,
          store: await newLocation(),
          clock: { now: () => model.now * 1000 },
        });
        try {
          for (const [id, parent] of Object.entries(PARENTS))
            await engine.checkTools({ plan: id, parent, calls: [{ name: 'begin' }] });
          const ids = [];
          for (const step of steps) {
            seen.add(await play(engine, model, ids, step));
            for await (const { id, spent, held } of engine.plans.list()) {
              expect({ id, spent, held }).to.deep.equal({
                id,
                spent: asDollars(model.purses[id].spent),
                held: asDollars(model.purses[id].held),
              });
            }
          }
          expect((await engine.audit.verify()).faults).to.deep.equal([]);
        } finally {
          await engine.close();
        }
      });
      await fc.assert(matches, { seed: 2026, numRuns: durable ? 15 : 150 });
      expect([...seen]).to.include.members(['admitted', 'budget_exhausted', 'budget_held', 'wait', 'load']);
    });
  });
}
