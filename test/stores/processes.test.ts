import { describe, it } from 'node:test';
import { expect } from 'chai';
import { openHoldpoint } from '../../src/index.js';
import { startChild } from '../support/child.js';
import { closing } from '../support/scratch.js';
import { DURABLE_STORES } from '../support/stores.js';

// Load number N sets max_steps to N and brings 2,000 entries that all say N, so a mixture shows.
const LOAD_FOR_EVER = `
  const { plans } = holdpoint.openHoldpoint({ policy: { document: {} }, store: input.store });
  for (let n = input.from; ; n++) {
    const entry = { timestamp: '2026-03-01T09:00:00Z', event_type: 'step', result: 'allowed', reason: String(n) };
    await plans.load('p', { guardrails: { max_steps: n }, audit_trail: { entries: Array(2000).fill(entry) } });
    console.log(n);
  }`;

const START_TOGETHER = `
  const engine = holdpoint.openHoldpoint({ policy: { document: {} }, store: input.store });
  console.log('ready');
  for await (const _ of process.stdin);
  await engine.plans.load(input.plan, {});
  await engine.close();`;

for (const { name, skip, newLocation } of DURABLE_STORES) {
  describe(`processes on ${name}`, { skip }, () => {
    it('leaves one whole load behind when killed during loads', async (test) => {
      const store = await newLocation();
      const { plans } = closing(test, openHoldpoint({ policy: { document: {} }, store }));
      for (const delay of [5, 12, 19, 26, 33, 40]) {
        const loader = startChild(LOAD_FOR_EVER, { store, from: delay * 1000 });
        await loader.firstLine;
        setTimeout(() => loader.child.kill('SIGKILL'), delay);
        const { signal, lines } = await loader.ended;
        expect(signal).to.equal('SIGKILL');

        const { guardrails, audit_trail } = (await plans.export('p')).value;
        expect(guardrails.max_steps).to.be.at.least(Number(lines.at(-1)));
        expect(audit_trail.entries.map(({ reason }) => reason)).to.deep.equal(
          Array(2000).fill(String(guardrails.max_steps)),
        );
      }
    });

    it('survives four first starts at once', async (test) => {
      const store = await newLocation();
      const children = ['a', 'b', 'c', 'd'].map((plan) => startChild(START_TOGETHER, { store, plan }));
      await Promise.all(children.map(({ firstLine }) => firstLine));
      for (const { child } of children) child.stdin.end();
      for (const { ended } of children) expect((await ended).status).to.equal(0);

      const ids = [];
      for await (const { id } of closing(
        test,
        openHoldpoint({ policy: { document: {} }, store }),
      ).plans.list())
        ids.push(id);
      expect(ids).to.deep.equal(['a', 'b', 'c', 'd']);
    });
  });
}
