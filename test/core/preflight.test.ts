import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { it } from 'node:test';
import { expect } from 'chai';
import fc from 'fast-check';
import { openHoldpoint } from '../../src/index.js';
import { scratchFolder } from '../support/scratch.js';

const gate = {
  request: { images: 'int' },
  rules: [{ code: 'too_many', require: 'request.images < 3' }],
  summary: { list: '[request.images]' },
};
const store = join(scratchFolder(), 'state.db');
const holdpoint = openHoldpoint({ policy: { document: { gates: { gate } } }, store });

it('gives a deeply frozen result', () => {
  const result = holdpoint.preflight('gate', { request: { images: 3 } });
  expect(result.budget_summary).to.deep.equal({ list: [3] });
  for (const part of [
    result,
    result.failures,
    result.failures[0],
    result.budget_summary,
    result.budget_summary.list,
  ]) {
    expect(Object.isFrozen(part)).to.equal(true);
  }
});

it('touches no store unless a passing gate starts a plan', async () => {
  expect(holdpoint.preflight('gate', { request: { images: 1 } }).ok).to.equal(true);
  expect((await holdpoint.startPlan('gate', 'p', { request: { images: 3 } })).ok).to.equal(false);
  expect(existsSync(store)).to.equal(false);
});

it('fails or passes any input, and never throws', () => {
  const request = fc.oneof(fc.anything(), fc.record({ images: fc.anything({ withBigInt: true }) }));
  const verdictMatchesFailures = fc.property(fc.anything(), request, (settings, given) => {
    const { ok, failures } = holdpoint.preflight('gate', { settings, request: given });
    return ok === (failures.length === 0);
  });
  fc.assert(verdictMatchesFailures, { seed: 7, numRuns: 500 });
});
