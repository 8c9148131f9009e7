import { describe, it } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import fc from 'fast-check';
import { money } from '../../src/core/money.js';
import { openHoldpoint } from '../../src/index.js';
import { startChild } from '../support/child.js';
import { closing } from '../support/scratch.js';
import { DURABLE_STORES } from '../support/stores.js';

const policyWith = (guardrails) => ({ document: { routing: { default_model: 'm' }, guardrails } });

const RACE = `
  const engine = holdpoint.openHoldpoint(input);
  await engine.plans.show('none');
  console.log('ready');
  for await (const _ of process.stdin);
  const attempts = Array.from({ length: 5 }, (_, index) => [
    engine.calls.admit({ plan: 'first-seen', worst_case: '0.30' }),
    engine.calls.admit({ plan: 'child-' + process.pid + '-' + index, parent: 'parent', worst_case: '0.30' }),
  ]);
  for (const [own, child] of attempts) {
    if ((await own).ok) console.log('own');
    if ((await child).ok) console.log('child');
  }
  await engine.close();`;

const REFUND = `
  const engine = holdpoint.openHoldpoint(input);
  await engine.plans.show('none');
  console.log('ready');
  for await (const _ of process.stdin);
  await Promise.all([1, 2, 3, 1, 2, 3].map(async (claim, index) => {
    const calls = [{ name: 'refund', arguments: { claim } }];
    if ((await engine.checkTools({ plan: process.pid + '-' + index, calls })).ok) console.log(String(claim));
  }));
  await engine.close();`;

// Each line is written straight after the store's acknowledgement, so a line proves a write.
const SPEND = `
  import { writeSync } from 'node:fs';
  const engine = holdpoint.openHoldpoint(input);
  await Promise.all([1, 2, 3].map(async (lane) => {
    for (let turn = 0; turn < 5000; turn++) {
      const admitted = await engine.calls.admit({ plan: 'lane-' + lane, parent: 'root', worst_case: '0.30' });
      writeSync(1, admitted.ok ? 'call ' + admitted.value.hold_id + '\\n' : 'refused\\n');
      await new Promise((resolve) => setTimeout(resolve, 5));
      if (!admitted.ok) continue;
      await engine.calls.settle(admitted.value.hold_id, { cost: '0.10' });
      writeSync(1, 'settlement ' + admitted.value.hold_id + '\\n');
    }
  }));`;

const SEED = 3;
const LIMIT = '20.00';

async function spendUntilKilled(options, delay) {
  const spender = startChild(SPEND, options);
  await spender.firstLine;
  await sleep(delay);
  spender.child.kill('SIGKILL');
  const { signal, lines } = await spender.ended;
  expect(signal).to.equal('SIGKILL');
  return lines;
}

for (const { name, skip, newLocation } of DURABLE_STORES) {
  describe(`processes on ${name}`, { skip }, () => {
    it('admits exactly three of twenty $0.30 calls from four processes on a new $1 plan, or its children', async (test) => {
      const options = { policy: policyWith({ max_cost: 1 }), store: await newLocation() };
      const racers = [1, 2, 3, 4].map(() => startChild(RACE, options));
      await Promise.all(racers.map(({ firstLine }) => firstLine));
      for (const { child } of racers) child.stdin.end();
      const ends = await Promise.all(racers.map(({ ended }) => ended));

      expect(ends.map(({ status }) => status)).to.deep.equal([0, 0, 0, 0]);
      const admitted = ends.flatMap(({ lines }) => lines.slice(1)).sort();
      expect(admitted).to.deep.equal(['child', 'child', 'child', 'own', 'own', 'own']);
      expect(await closing(test, openHoldpoint(options)).audit.verify()).to.deep.equal({
        ok: true,
        entries: 40,
        faults: [],
      });
    });

    it('allows one refund for each claim, of eight from four processes', async () => {
      const rule = {
        name: 'once',
        tool: 'refund',
        args: { claim: 'int' },
        more_than: 1,
        per: 'args.claim',
        decision: 'deny',
      };
      const options = { policy: { document: { tools: { rules: [rule] } } }, store: await newLocation() };
      const racers = [1, 2, 3, 4].map(() => startChild(REFUND, options));
      await Promise.all(racers.map(({ firstLine }) => firstLine));
      for (const { child } of racers) child.stdin.end();
      const ends = await Promise.all(racers.map(({ ended }) => ended));

      expect(ends.map(({ status }) => status)).to.deep.equal([0, 0, 0, 0]);
      expect(ends.flatMap(({ lines }) => lines.slice(1)).sort()).to.deep.equal(['1', '2', '3']);
    });

    it('passes no limit and loses no acknowledged write while its processes are killed at random', async (test) => {
      const options = { policy: policyWith({ max_cost: LIMIT }), store: await newLocation() };
      const delays = fc.sample(fc.integer({ min: 0, max: 150 }), { seed: SEED, numRuns: 300 });
      const lines = [];
      for (let round = 0; round < 3 || !lines.includes('refused'); round++) {
        const killed = await Promise.all(
          delays.splice(0, 3).map((delay) => spendUntilKilled(options, delay)),
        );
        lines.push(...killed.flat());
        expect(delays, 'the limit was never reached').to.not.deep.equal([]);
      }

      const engine = closing(
        test,
        openHoldpoint({ ...options, clock: { now: () => Date.now() + 3_600_000 } }),
      );
      const root = (await engine.plans.show('root')).value;
      const written = new Set();
      let committed = 0n;
      for await (const { event_type, result, context } of engine.audit.export()) {
        if (result === 'denied') continue;
        written.add(`${event_type} ${context.hold_id}`);
        committed += event_type === 'call' ? money(context.held) : money(context.cost) - money(context.held);
        expect(committed <= money(LIMIT), 'a call was admitted past the limit').to.equal(true);
      }
      expect(lines.filter((line) => line !== 'refused' && !written.has(line))).to.deep.equal([]);
      expect(
        [...written].some((line) => line.startsWith('expiry')),
        'no process was killed during a call',
      ).to.equal(true);
      expect([root.held, money(root.spent)]).to.deep.equal(['0.00', committed]);
      expect((await engine.audit.verify()).faults).to.deep.equal([]);
    });
  });
}
