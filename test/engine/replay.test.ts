import { describe, it } from 'node:test';
import { expect } from 'chai';
import fc from 'fast-check';
import { dollars, money } from '../../src/core/money.js';
import { estimateRequest, openHoldpoint, openStore } from '../../src/index.js';
import { STORE_KINDS } from '../support/stores.js';

const document = {
  models: {
    atlas: {
      context_tokens: 3000,
      max_output_tokens: 2000,
      vision: false,
      price: { input: 30, output: 100 },
    },
    sage: { context_tokens: 9000, vision: true, trains_on_data: true, price: { input: 60, output: 200 } },
  },
  routing: {
    default_model: 'atlas',
    tiers: { default: { model: 'atlas', fallbacks: ['sage'] }, trial: { model: 'sage', mode: 'shadow' } },
  },
  guardrails: {
    max_cost: 2,
    max_steps: 12,
    max_seconds: 100_000,
    max_repeats: 2,
    required_confirmations: ['pay'],
  },
  budgets: { team: { max_cost: 1.5, per: 'day' } },
  gates: { start: { grants: { max_cost: '0.7' } } },
};

const some = (...values) => fc.constantFrom(...values);
const plan = some({ plan: 'a' }, { plan: 'b' }, { plan: 'c', parent: 'a' }, { plan: 'd', parent: 'c' });
const call = fc.record({
  plan,
  words: some(5, 2500, 5000),
  out: some(100, 3000, undefined),
  rest: some({}, { tier: 'trial' }, { model: 'sage' }, { budget: 'team' }, { retry: true }),
});
const move = (type, weight, fields = {}) => ({
  weight,
  arbitrary: fc.record({ type: fc.constant(type), which: fc.nat(), plan, ...fields }),
});
const moves = fc.array(
  fc.oneof(
    move('calls', 6, { calls: fc.array(call, { minLength: 1, maxLength: 4 }) }),
    move('settle', 5, {
      report: some({ usage: { input_tokens: 50, output_tokens: 70 } }, { cost: '0.11' }, { failed: true }),
    }),
    move('tool', 3, { name: some('pay', 'look') }),
    move('wait', 2, { seconds: some(200, 40_000) }),
    ...['release', 'grant', 'load', 'gate', 'session'].map((type) => move(type, 1)),
  ),
  { minLength: 20, maxLength: 50 },
);

async function play(engine, clock, holds, step) {
  const hold = holds[step.which % holds.length] ?? 'none';
  async function admit({ plan: reference, words, out, rest }) {
    const bounds = estimateRequest({
      messages: [{ role: 'user', content: 'word '.repeat(words) }],
      max_tokens: out,
    });
    const outcome = await engine.calls.admit({ ...reference, ...bounds, ...rest });
    if (outcome.ok) holds.push(outcome.value.hold_id);
  }
  const plays = {
    calls: () => Promise.all(step.calls.map(admit)),
    settle: () => engine.calls.settle(hold, step.report),
    release: () => engine.calls.release(hold),
    tool: () => engine.checkTools({ ...step.plan, calls: [{ name: step.name }] }),
    wait: () => (clock.time += step.seconds * 1000),
    load: () => engine.plans.load(step.plan.plan, { guardrails: { max_cost: 3 }, counters: { steps: 2 } }),
    gate: () => engine.startPlan('start', step.plan.plan),
    async grant() {
      for await (const { id } of engine.approvals.list({ status: 'pending' }))
        await engine.approvals.grant(id);
    },
    async session() {
      const { session_id } = (
        await engine.sessions.create({ model: 'sage', confirm_expensive_model: step.which % 2 === 0 })
      ).value;
      await admit({ plan: step.plan, words: 5, out: 100, rest: { session_id } });
    },
  };
  await plays[step.type]();
}

for (const { name, durable, skip, newLocation } of STORE_KINDS) {
  describe(`on ${name}`, { skip }, () => {
    it('finds no change, and the very same cost, in any traffic under the unchanged policy', async () => {
      const unchanged = fc.asyncProperty(moves, async (steps) => {
        const clock = { time: Date.parse('2026-03-01'), now: () => clock.time++ };
        const engine = openHoldpoint({ policy: { document }, store: await newLocation(), clock });
        try {
          const holds = [];
          for (const step of steps) await play(engine, clock, holds, step);
          let spent = 0n;
          for await (const each of engine.plans.list()) if (each.parent === null) spent += money(each.spent);
          expect(await engine.replay()).to.deep.include({
            changes: [],
            cost_before: dollars(spent),
            cost_after: dollars(spent),
          });
        } finally {
          await engine.close();
        }
      });
      await fc.assert(unchanged, { seed: 11, numRuns: durable ? 6 : 60, endOnFailure: true });
    });
  });
}

it("counts a runner's retry as a new step when its first attempt would now be refused", async () => {
  const store = await openStore('memory');
  const under = (max_steps) =>
    openHoldpoint({
      policy: { document: { routing: { default_model: 'atlas' }, guardrails: { max_steps } } },
      store,
    });
  const engine = under(2);
  for (const [id, result] of [
    ['a', null],
    ['b', { ok: false, error: { code: 'forbidden', message: 'No.' } }],
  ]) {
    await engine.tasks.add([{ id, prompt: 'Go.', plan_id: 'p' }]);
    await engine.worker({ run: () => result }).runDue();
  }
  await engine.tasks.retry('b');
  await engine.worker({ run: () => null }).runDue();
  expect(await engine.replay()).to.include({ calls: 3, changed: 0 });
  expect(await under(1).replay()).to.include({ calls: 3, changed: 2 });
});
