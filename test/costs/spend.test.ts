import { it } from 'node:test';
import { expect } from 'chai';
import { collect } from '../../src/engine/collect.js';
import { eachRecord } from '../../src/engine/store.js';
import { succeeded } from '../../src/testing/expect.js';
import { engineFor, onEachStore } from '../support/engine.js';

const POLICY = {
  labels: ['team', 'customer'],
  budgets: {
    company: { max_cost: 100, per: 'month', when: true },
    customer_day: { max_cost: 2, per: 'day', each: 'customer' },
  },
};
const DAY = 86_400;
const [LATER, BOTH] = ['0.20', '0.200000000000000001'];

/** A call in the last second of 1 March, and one on two budgets in the first second of 2 March. */
async function withTwoCalls(test, store = 'memory') {
  const engine = engineFor(test, POLICY, { store });
  const spend = async (plan, cost, labels = {}) =>
    succeeded(
      await engine.holdpoint.call({ plan, labels, model: 'atlas', worst_case: cost }, (call) =>
        call.report({ cost }),
      ),
    );
  engine.pass(-9 * 3600 - 1);
  await spend('first', '0.000000000000000001');
  engine.pass(1);
  await spend('second', '0.20', { customer: 'anna' });
  return { ...engine, spend };
}

for (const [since, cost] of [
  ['2w', LATER],
  ['2 weeks', LATER],
  ['14 days', LATER],
  ['336 hours', LATER],
  ['20160 minutes', LATER],
  ['20161min', BOTH],
  ['2026-03-02T01:00:00+01:00', LATER],
  ['2026-03-01 23:59:59Z', BOTH],
  ['2026-03-01T19:00:00-0500', LATER],
]) {
  it(`two weeks later, the spend since ${since} is $${cost}`, async (test) => {
    const { holdpoint, pass } = await withTwoCalls(test);
    pass(14 * DAY);
    expect(succeeded(await holdpoint.spend({ since })).total.cost).to.equal(cost);
  });
}

const NO_MOMENTS = [
  '2026-02-30',
  '2026-03-02T09:00',
  'on 2026-03-02',
  '2026-03-02T25:00Z',
  '-7d',
  '7 months',
];

for (const [query, advice] of [
  [{ by: ['teem'] }, 'Did you mean team'],
  [{ since: '2026-03-02', until: '2026-03-02' }, 'the next day'],
  ...NO_MOMENTS.map((since) => [{ since }, 'a day in UTC']),
]) {
  it(`refuses the query ${JSON.stringify(query)}, with advice`, async (test) => {
    const { error } = await engineFor(test, POLICY).holdpoint.spend(query);
    expect(error.message).to.include(advice);
  });
}

onEachStore('the books', ({ newLocation }) => {
  for (const name of ['day', 'budget', 'plan']) {
    it(`count each call once in the total by ${name}`, async (test) => {
      const { holdpoint } = await withTwoCalls(test, await newLocation());
      const { total } = succeeded(await holdpoint.spend({ by: [name] }));
      expect(total).to.include({ calls: 2, cost: BOTH });
    });
  }

  it('export the audit entries of a range with its start, and without its end', async (test) => {
    const { audit } = (await withTwoCalls(test, await newLocation())).holdpoint;
    const plansIn = async (range) => (await collect(audit.export(undefined, range))).map(({ plan }) => plan);
    expect(await plansIn({ until: '2026-03-02' })).to.eql(['first', 'first']);
    expect(await plansIn({ since: '2026-03-02' })).to.eql(['second', 'second']);
  });

  it('keep one account for a customer, however many days they call', async (test) => {
    const { context, pass, spend } = await withTwoCalls(test, await newLocation());
    for (let day = 0; day < 2; day++) {
      pass(DAY);
      await spend('second', '0.10');
    }
    expect(await collect(eachRecord(context().store, 'account'))).to.have.length(2);
  });
});
