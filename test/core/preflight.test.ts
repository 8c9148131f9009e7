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

it('refuses a request whose count is not a whole number, whatever it is, and never throws', () => {
  const notACount = fc.oneof(
    fc.double().filter((number) => !Number.isInteger(number)),
    fc.string().filter((text) => !/\d/.test(text)),
    fc.boolean(),
    fc.constant(null),
    fc.array(fc.anything({ withBigInt: true })),
    fc.object(),
  );
  const request = fc.oneof(fc.anything(), fc.record({ images: notACount }));
  const isRefused = fc.property(fc.anything(), request, (settings, given) => {
    const { ok, failures, budget_summary } = holdpoint.preflight('gate', { settings, request: given });
    expect({ ok, budget_summary }).to.deep.equal({ ok: false, budget_summary: null });
    // A rule must not judge a value that could not be read.
    expect(failures.map(({ code }) => code))
      .to.have.length.above(0)
      .and.not.include('too_many');
  });
  fc.assert(isRefused, { seed: 7, numRuns: 500 });
});

it('reports just the rules that a request breaks, in their order, whether counts are numbers or text', () => {
  const rules = [
    { code: 'too_many', require: 'request.images <= request.cap' },
    { code: 'too_dear', when: 'settings.live', require: 'request.images * 4 < 20' },
    { code: 'nothing_to_do', require: 'request.images > 0' },
  ];
  const inputs = { settings: { live: 'bool' }, request: { images: 'int', cap: 'int' } };
  const gates = { render: { ...inputs, rules, summary: { cents: 'request.images * 4' } } };
  const engine = openHoldpoint({ policy: { document: { gates } }, store: 'memory' });
  const written = fc.constantFrom((value) => value, String);

  const agrees = fc.property(fc.nat(8), fc.nat(8), fc.boolean(), written, (images, cap, live, write) => {
    const broken = [
      images > cap && 'too_many',
      live && images >= 5 && 'too_dear',
      images === 0 && 'nothing_to_do',
    ].filter(Boolean);
    const { ok, failures, budget_summary } = engine.preflight('render', {
      settings: { live: write(live) },
      request: { images: write(images), cap: write(cap) },
    });
    expect(failures.map(({ code }) => code)).to.deep.equal(broken);
    expect(ok).to.equal(broken.length === 0);
    expect(budget_summary).to.deep.equal({ cents: images * 4 });
  });
  fc.assert(agrees, { seed: 7, numRuns: 500 });
});
