import { join } from 'node:path';
import { it } from 'node:test';
import { expect } from 'chai';
import { checkPolicy, openHoldpoint } from '../../src/index.js';
import { serve } from '../../src/serve.js';
import { scratchFolder } from '../support/scratch.js';

const policy = { document: { routing: { default_model: 'atlas' }, gates: { open: {} } } };
const holdpoint = openHoldpoint({ policy, store: 'memory' });

for (const request of [
  { model: null },
  { model: '' },
  { needs: { vison: true } },
  { needs: { length: {} } },
  null,
]) {
  it(`blocks the task ${JSON.stringify(request)}, which cannot be read`, () => {
    expect(holdpoint.route(request)).to.include({ source: 'capability_blocked', chosen_model: null });
  });
}

it('runs a gate with no inputs, but not with a misspelt section', () => {
  expect(holdpoint.preflight('open').ok).to.equal(true);
  expect(holdpoint.preflight('open', { requests: {} }).failures[0].message).to.contain('requests');
});

it('refuses an audit entry whose number has lost digits', async () => {
  const entry = {
    timestamp: '2026-03-01T09:00:00Z',
    event_type: 'step',
    result: 'allowed',
    context: { ids: [2 ** 63] },
  };
  expect((await holdpoint.plans.load('p', { audit_trail: { entries: [entry] } })).error.message).to.contain(
    'in quotes',
  );
});

it('lets a load that is under way finish when it is closed', async () => {
  const engine = openHoldpoint({ policy, store: join(scratchFolder(), 'state.db') });
  const [loaded] = await Promise.all([
    engine.plans.load('p', { guardrails: { max_steps: 1 } }),
    engine.close(),
  ]);
  expect(loaded.value.guardrails).to.deep.equal({ max_steps: 1 });
});

for (const report of [0.001, '0.001', null, undefined]) {
  it(`leaves a hold open when its report is ${JSON.stringify(report)}`, async () => {
    const { hold_id } = (await holdpoint.calls.admit({ plan: 'settling', worst_case: 1 })).value;
    expect((await holdpoint.calls.settle(hold_id, report)).error.message).to.contain('must be a mapping');
    expect((await holdpoint.calls.settle(hold_id, { cost: 0.001 })).value.cost).to.equal('0.001');
  });
}

it('starts no plan from inputs that are not a mapping', async () => {
  expect((await holdpoint.startPlan('open', 'unstarted', null)).failures[0].message).to.contain('mapping');
  expect((await holdpoint.plans.show('unstarted')).error.code).to.equal('not_found');
});

it('can be given to map, which passes more than a method takes', async () => {
  await holdpoint.plans.load('mapped', {});
  const [shown] = await Promise.all(['mapped'].map(holdpoint.plans.show));
  expect(shown.value.id).to.equal('mapped');
});

for (const [call, meant] of [
  [() => openHoldpoint({ policy, stor: 'memory' }), 'store'],
  [() => openHoldpoint({ policy: { documnet: {} } }), 'document'],
  [() => openHoldpoint({ policy, guards: [{ name: 'a', chek: () => null }] }), 'check'],
  [() => serve({ policy, store: 'memory', port: 0, grace: 1 }), 'grace_seconds'],
  [() => checkPolicy({ text: '', directroy: '.' }).diagnostics[0], 'directory'],
  [() => holdpoint.reloadPolicy({ txt: '' }), 'text'],
  [() => holdpoint.fetch({ label: { team: 'a' } }), 'labels'],
  [() => holdpoint.tool({ plan: 'p', name: 'a', args: () => ({}) }, () => 'ran')(), 'arguments'],
  [() => holdpoint.checkTools({ plan: 'p', calls: [{ name: 'a', args: {} }] }), 'arguments'],
  [() => holdpoint.call({ plan: 'p', label: {} }, () => 'ran'), 'labels'],
  [() => holdpoint.worker({ lease: 5 }), 'lease_seconds'],
  [() => holdpoint.worker().run({ drian: true }), 'drain'],
  [() => holdpoint.replay({ sinse: 0 }), 'since'],
  [() => holdpoint.tasks.dryRun([], { worker_modle: 'atlas' }), 'worker_model'],
  [() => holdpoint.tasks.list({ oldest_first: true, state: 'failed' }), 'status'],
] as const) {
  it(`refuses a misspelling of ${meant} in ${String(call).slice(0, 60).replace(/\s+/g, ' ')}`, async () => {
    const answer = await (async () => call())().catch((error) => error);
    expect((answer.error ?? answer).message).to.contain(`Did you mean ${meant}?`);
  });
}

it('refuses a filter for a list that has none', () => {
  expect(() => holdpoint.keys.list({ role: 'agent' })).to.throw('role is not a setting');
});
