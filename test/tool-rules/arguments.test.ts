// A rule and an operator judge the arguments as data. What data cannot show, they would not see.
import { it } from 'node:test';
import { expect } from 'chai';
import { replay } from '../../src/engine/replay/replay.js';
import { openMemoryStore } from '../../src/stores/memory.js';
import { startRun } from './run.js';

const nested = (depth) => (depth === 0 ? 1 : { inner: nested(depth - 1) });
const payWith = (given) => [{ name: 'pay', arguments: given }];

for (const [what, given, verdict] of [
  ['a date', { value: new Date(0) }, 'allowed'],
  ['a big integer', { value: 2n ** 70n }, 'allowed'],
  ['an object with no class', { value: Object.create(null) }, 'allowed'],
  ['a list with a blank in it', { value: [true, null, 'x'] }, 'allowed'],
  ['64 levels', nested(64), 'allowed'],
  ['65 levels', nested(65), 'invalid_request'],
  ['a function', { value: () => 1 }, 'invalid_request'],
  ['a symbol', { value: Symbol('x') }, 'invalid_request'],
  ['a set', { value: new Set([1]) }, 'invalid_request'],
]) {
  it(`answers arguments that hold ${what} with ${verdict}`, async () => {
    expect(await startRun({}).hook(payWith(given))).to.equal(verdict);
  });
}

it('does not let a grant for a blank cover infinity', async () => {
  const { hook, answer } = startRun('guardrails: { required_confirmations: [pay] }');
  await hook(payWith({ value: null }));
  await answer('grant');
  expect(await hook(payWith({ value: Infinity }))).to.equal('confirmation_required');
});

const READING = `tools:
  rules:
    - { name: values, tool: pay, args: { value: { type: string, default: '' } }, when: args.value != "", decision: deny }`;

it('refuses arguments that have no names, where a rule reads one', async () => {
  expect(await startRun(READING).hook(payWith([1]))).to.equal('rule_error');
});

for (const [what, given, changed] of [
  ['a text of 4,082 letters', { value: 'x'.repeat(4082) }, 1],
  ['a text of 4,083 letters', { value: 'x'.repeat(4083) }, 0],
  ['a bare list', [1], 0],
]) {
  it(`keeps ${changed ? 'enough' : 'too little'} of ${what} for a replay to judge`, async () => {
    const { hook, changePolicy, context } = startRun('tools: { audit_arguments: [value] }');
    await hook(payWith(given));
    changePolicy(READING);
    expect(await replay(context(), openMemoryStore(), {})).to.include({
      tool_calls: 1,
      tool_calls_changed: changed,
    });
  });
}
