// A history keeps only so many names. The rules must answer as if it kept them all.
import { it } from 'node:test';
import { expect } from 'chai';
import fc from 'fast-check';
import { startRun } from './run.js';

const POLICY = `
  tools:
    rules:
      - { name: refunds, tool: [refund, 'ref*'], more_than: 3, decision: deny }
      - { name: mail, tool: mail, after: ['web_*'], decision: deny }
      - { name: shell, tool: pay, after: Bash, decision: ask }`;
const NAMES = ['refund', 'shop__refund', 'refill', 'mail', 'web_a', 'WEB_b', 'pay', 'look'];
const others = (count) => Array.from({ length: count }, (_, index) => ({ name: `other_${index}` }));

async function verdicts(flood, replies) {
  const { hook } = startRun(POLICY);
  const seen = [await hook(others(flood))];
  for (const names of replies) seen.push(await hook(names.map((name) => ({ name }))));
  return seen;
}

it('gives the same verdicts however many other tools were used', async () => {
  const replies = fc.array(fc.array(fc.constantFrom(...NAMES), { minLength: 1, maxLength: 3 }));
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 252, max: 260 }), replies, async (flood, sent) => {
      expect(await verdicts(flood, sent)).to.deep.equal(await verdicts(1, sent));
    }),
    { seed: 22, numRuns: 25 },
  );
});

it('is not misled by a flood in the same reply', async () => {
  const { hook } = startRun(POLICY);
  expect(await hook([{ name: 'mail' }, { name: 'web_a' }, ...others(300)])).to.equal('mail');
  expect(await hook([{ name: 'mail' }, ...others(300)])).to.equal('allowed');
});

it('learns the second name of a call that came after a flood', async () => {
  const { hook, reply } = startRun(POLICY);
  await hook(others(300));
  await reply([{ name: 'exec_command', id: 'call_1' }]);
  await hook([{ name: 'Bash', id: 'call_1' }]);
  expect(await hook([{ name: 'pay' }])).to.equal('confirmation_required');
});

it('does not know what a history of format 2 left out, so its rules apply', async () => {
  const { hook, context } = startRun(POLICY);
  await hook(others(300));
  await context().store.transact([], (stored) => {
    const plan = stored.get('plan', 'run:r-1');
    stored.put('plan', { ...plan, tool_history: { tools: plan.tool_history.tools, overflowed: true } });
  });
  expect([await hook([{ name: 'look' }]), await hook([{ name: 'mail' }])]).to.deep.equal(['allowed', 'mail']);
});
