// Each size limit at its very edge, set low. test/limits.test.ts has them at their defaults.
import { it } from 'node:test';
import { expect } from 'chai';
import { succeeded } from '../../src/testing/expect.js';
import { engineFor, verdictOf } from '../support/engine.js';

const POLICY = { guardrails: { required_confirmations: ['pay'] } };
const ENTRY = { timestamp: '2026-03-01T09:00:00Z', event_type: 'step', result: 'allowed' };

async function callWithAncestors({ calls }, count) {
  const call = (depth) =>
    calls.admit({ plan: `level-${depth}`, parent: `level-${depth - 1}`, model: 'atlas', worst_case: 1 });
  for (let depth = 1; depth < count; depth++) succeeded(await call(depth));
  return call(count);
}
const addTasks = ({ tasks }, count) => tasks.add(Array(count).fill({ prompt: 'Do the work.' }));
const loadEntries = ({ plans }, count) =>
  plans.load('p', { audit_trail: { entries: Array(count).fill(ENTRY) } });
const useTool = (name) => (holdpoint, bytes) => {
  const value = 'x'.repeat(bytes - '{"value":""}'.length);
  return holdpoint.checkTools({ plan: 'p', calls: [{ name, arguments: { value } }] });
};

for (const [limit, most, attempt, atTheLimit] of [
  ['plan_depth', 1, callWithAncestors, 'allowed'],
  ['tasks_per_add', 2, addTasks, 'allowed'],
  ['audit_entries', 2, loadEntries, 'allowed'],
  ['arguments_bytes', 100, useTool('pay'), 'confirmation_required'],
] as const) {
  it(`takes as much as ${limit} allows, and refuses one more`, async (test) => {
    const env = { HOLDPOINT_LIMITS: `nesting_depth=64, ${limit} = ${most}` };
    const open = () => engineFor(test, POLICY, { env }).holdpoint;
    expect(verdictOf(await attempt(open(), most))).to.equal(atTheLimit);
    const { error } = await attempt(open(), most + 1);
    expect(error.code).to.equal('too_large');
    expect(error.message).to.include(`raise ${limit}`);
  });
}

it('does not limit the arguments of a tool that waits for no approval', async (test) => {
  const { holdpoint } = engineFor(test, POLICY, { limits: { arguments_bytes: 100 } });
  expect(verdictOf(await useTool('search')(holdpoint, 101))).to.equal('allowed');
});
