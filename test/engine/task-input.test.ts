// Odd values in a batch of tasks, which a table in a scenario cannot hold.
import { it } from 'node:test';
import { expect } from 'chai';
import { succeeded } from '../../src/testing/expect.js';
import { engineFor } from '../support/engine.js';

const POLICY = {
  providers: { main: { api: 'openai' } },
  models: { mystery: { provider: 'main' } },
  routing: { default_model: 'mystery' },
};
const GO = { prompt: 'Go.' };

for (const [fields, code] of [
  [{ labels: { team: 'x' } }, 'unknown_label'],
  [{ prompt: ' ' }, 'invalid_value'],
  [{ priority: 1_000_000_001 }, 'invalid_value'],
  [{ max_output_tokens: 0 }, 'invalid_value'],
] as const) {
  it(`refuses a task with ${JSON.stringify(fields)}, and finds no fault in its dependant`, async (test) => {
    const { error } = await engineFor(test, POLICY).holdpoint.tasks.add([
      { ...GO, id: 'a', ...fields },
      { ...GO, depends_on: ['a'] },
    ]);
    expect(error.code).to.equal('invalid_request');
    expect(error.faults.map((fault) => fault.code)).to.eql([code]);
  });
}

it('takes numbers for ids, and a null for nothing', async (test) => {
  const added = await engineFor(test, POLICY).holdpoint.tasks.add([
    { ...GO, id: 1, tier: null },
    { ...GO, id: 2, depends_on: [1] },
  ]);
  expect(succeeded(added).map(({ id, waiting_for }) => [id, waiting_for])).to.eql([
    ['1', null],
    ['2', 'dependencies'],
  ]);
});

it('gives a dry run no total while a task has no price', async (test) => {
  expect(succeeded(await engineFor(test, POLICY).holdpoint.tasks.dryRun([GO])).worst_case).to.equal(null);
});
