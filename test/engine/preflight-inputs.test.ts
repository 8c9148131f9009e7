import { it } from 'node:test';
import { expect } from 'chai';
import { startEngine } from '../support/engine.js';

const POLICY = `
gates:
  nightly:
    settings: { version: string }
    request: { share: { type: double, default: 0.5 } }
    rules: [{ code: old_version, require: settings.version == "6" }]
    summary: { share: request.share }`;

const settings = { version: 6 };

for (const [what, inputs, code, gate = 'nightly'] of [
  ['an unknown gate', {}, 'unknown_gate', 'weekly'],
  ['a misspelt part', { setings: {} }, 'invalid_request'],
  ['a list for its parts', [], 'invalid_request'],
  ['a list for its request', { settings, request: [] }, 'input_invalid'],
  ['a blank setting', { settings: { version: null } }, 'input_invalid'],
  ['a number that has lost digits', { settings: { version: 2 ** 64 } }, 'input_invalid'],
  ['an endless number for a text', { settings: { version: Infinity } }, 'input_invalid'],
  ['a list for a number', { settings, request: { share: [1] } }, 'input_invalid'],
]) {
  it(`refuses a preflight with ${what}, and guesses no summary`, () => {
    const { failures, ...result } = startEngine(POLICY).holdpoint.preflight(gate, inputs);
    expect(failures.map((failure) => failure.code)).to.deep.equal([code]);
    expect(result).to.include({ ok: false, budget_summary: null });
  });
}
