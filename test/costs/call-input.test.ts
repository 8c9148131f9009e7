// Spellings and odd values in a call's input.
import { it } from 'node:test';
import { expect } from 'chai';
import { parseLabels } from '../../src/text/labels.js';
import { succeeded } from '../../src/testing/expect.js';
import { engineFor, verdictOf } from '../support/engine.js';

const POLICY = { labels: ['team'], models: { atlas: { price: { input: 10, output: 100 } } } };
const CALL = { plan: 'p', model: 'atlas', input_tokens: 10 };

const ALLOWED = [{ hold_seconds: 86_400 }, { kind: 'transcription' }, { plan: 'a b' }];
const REFUSED = [
  ...[0, 10_001].map((choices) => ({ choices })),
  ...[0, 86_401].map((hold_seconds) => ({ hold_seconds })),
  { audio_seconds: -1 },
  ...['-1', '1,000', '1.5 USD', '15e-19', '1e30'].map((worst_case) => ({ worst_case })),
  // Every store and terminal must keep an id or a label whole.
  ...['', ' a', 'a\tb', 'a\ud800'].map((plan) => ({ plan })),
  { labels: { team: 'a\tb' } },
];

for (const [verdict, inputs] of Object.entries({ allowed: ALLOWED, invalid_request: REFUSED })) {
  for (const fields of inputs) {
    it(`a call with ${JSON.stringify(fields)} is ${verdict}`, async (test) => {
      const { calls } = engineFor(test, POLICY).holdpoint;
      expect(verdictOf(await calls.admit({ ...CALL, ...fields }))).to.equal(verdict);
    });
  }
}

for (const [worst_case, held] of [
  ['2.5e3', '2500.00'],
  ['1E+2', '100.00'],
  ['25e-18', '0.000000000000000025'],
  ['0.5000000000000000000000', '0.50'],
]) {
  it(`takes a cost of ${worst_case} as exactly $${held}`, async (test) => {
    const { holdpoint, plan } = engineFor(test, POLICY);
    succeeded(await holdpoint.calls.admit({ ...CALL, worst_case }));
    expect((await plan('p')).held).to.equal(held);
  });
}

for (const [typed, read] of [
  ['team = claims, x=a=b', { team: 'claims', x: 'a=b' }],
  ['team=claims,team=claims', { team: 'claims' }],
  ['team=claims,team=sales', 'invalid_request'],
  ['claims', 'invalid_request'],
  ['=claims', 'invalid_request'],
]) {
  it(`labels that are typed as "${typed}" give ${JSON.stringify(read)}`, () => {
    const labels = parseLabels(typed.split(','));
    expect(labels.ok ? labels.value : labels.error.code).to.deep.equal(read);
  });
}
