import { it } from 'node:test';
import { expect } from 'chai';
import { openStore } from '../../src/stores/open.js';
import { succeeded } from '../../src/testing/expect.js';
import { startEngine } from '../support/engine.js';
import { closing } from '../support/scratch.js';
import { STORE_KINDS } from '../support/stores.js';

// Every optional field is filled, and not only in ASCII, for a move between stores to keep.
const ENTRY = {
  timestamp: '2026-03-01T09:00:00Z',
  event_type: 'step',
  result: 'allowed',
  guard_name: 'max_steps',
  reason: 'first',
  context: { note: 'déjà vu' },
};
const FIRST = { guardrails: { max_steps: 10, max_cost: '2.50' }, audit_trail: { entries: [ENTRY] } };

const trailOf = (count, entry: object = ENTRY) => ({ audit_trail: { entries: Array(count).fill(entry) } });

/** Each of its transactions fails at this write, counted from 1. */
function failingAt(write, store) {
  const transact = (keys, decide) =>
    store.transact(keys, (transaction) => {
      let writes = 0;
      const failing =
        (method) =>
        (...parameters) => {
          if (++writes === write) throw new Error('injected failure');
          transaction[method](...parameters);
        };
      return decide({ ...transaction, put: failing('put'), append: failing('append') });
    });
  return new Proxy(store, { get: (real, name) => (name === 'transact' ? transact : real[name]) });
}

for (const { name, skip, newLocation } of STORE_KINDS) {
  const open = async (test) => closing(test, await openStore(await newLocation()));

  it(`${name}: changes nothing when the store fails at any write of a load`, { skip }, async (test) => {
    const store = await open(test);
    const { plans } = startEngine({}, { store }).holdpoint;
    succeeded(await plans.load('monday', FIRST));
    const before = await plans.export('monday');
    const loadFailingAt = (write) =>
      startEngine({}, { store: failingAt(write, store) })
        .holdpoint.plans.load('monday', { guardrails: { max_steps: 99 }, ...trailOf(2) })
        .catch((error) => error);

    let write = 1;
    for (; (await loadFailingAt(write)).message === 'injected failure'; write++)
      expect(await plans.export('monday')).to.deep.equal(before);
    expect(write, 'the first write that the load does not reach').to.be.above(3);
    expect(succeeded(await plans.show('monday')).guardrails).to.deep.equal({ max_steps: 99 });
  });

  it(`${name}: exports the very same plan from another store`, { skip }, async (test) => {
    const first = startEngine({}, { store: await open(test) }).holdpoint;
    const other = startEngine({}, { store: await open(test) }).holdpoint;
    succeeded(await first.plans.load('monday', FIRST));
    succeeded(await first.call({ plan: 'monday', model: 'atlas', worst_case: '0.0057' }, () => null));
    succeeded(await first.checkTools({ plan: 'monday', calls: [{ name: 'search' }] }));

    const exported = succeeded(await first.plans.export('monday'));
    succeeded(await other.plans.load('monday', JSON.parse(JSON.stringify(exported))));
    expect(exported.audit_trail.entries).to.have.length(4);
    expect(succeeded(await other.plans.export('monday'))).to.deep.equal(exported);
  });

  it(`${name}: loads 100,000 audit entries`, { skip }, async (test) => {
    const { plans } = startEngine({}, { store: await open(test) }).holdpoint;
    succeeded(await plans.load('monday', trailOf(100_000)));
    expect(succeeded(await plans.show('monday')).audit_entries).to.equal(100_000);
  });
}

const confirmations = (length) => ({
  guardrails: { required_confirmations: Array.from({ length }, (_, index) => `action_${index}`) },
});

it('loads 1,000 required confirmations', async () => {
  expect(await startEngine().holdpoint.plans.load('monday', confirmations(1000))).to.include({ ok: true });
});

for (const [what, metadata, code, faults, words] of [
  ['1,001 confirmations', confirmations(1001), 'too_large', 1, 'required_confirmations has 1001 actions'],
  ['100,001 entries, with none read', trailOf(100_001, { nonsense: true }), 'too_large', 1, 'trail exceeds'],
  [
    'two bad parts',
    { guardrails: { max_stpes: 5, max_cost: -1 }, audit_trail: 'everything' },
    'invalid_request',
    3,
    'Did you mean max_steps?',
  ],
]) {
  it(`refuses a load of ${what}, names each fault once, and opens no plan`, async () => {
    const { plans } = startEngine().holdpoint;
    const { error } = await plans.load('monday', metadata);
    expect(error.code).to.equal(code);
    expect(error.faults).to.have.length(faults);
    expect(error.message).to.contain(words);
    expect(await plans.show('monday')).to.include({ ok: false });
  });
}
