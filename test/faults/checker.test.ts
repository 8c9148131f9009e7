// A checker that cannot fail proves nothing, so each promise is broken here in the evidence of a real run.
import { it } from 'node:test';
import { expect } from 'chai';
import { DatabaseSync } from '@photostructure/sqlite';
import { newLocation } from '../support/stores.js';
import { type Evidence, faultsIn } from './support/checker.js';
import { newDrill, PATIENCE } from './support/drill.js';
import { gather } from './support/evidence.js';

const settlement = ({ entries }: Evidence) => entries.find(({ event_type }) => event_type === 'settlement');

const FORGERIES: Record<string, (evidence: Evidence) => unknown> = {
  'past the money of plan team': ({ limits }) => (limits.max_cost = '1.5'),
  'past the money of budget': ({ limits }) => (limits.budgets.shared = '0.5'),
  'past the steps': ({ limits }) => (limits.max_steps = 1),
  'without an admission': ({ served }) => served.push(served[0]),
  'did not report': ({ served }) => served[0].tokens++,
  'never ended': (evidence) => evidence.entries.splice(evidence.entries.indexOf(settlement(evidence)), 1),
  'no open hold': (evidence) => evidence.entries.push(settlement(evidence)),
  'not its hold': (evidence) => Object.assign(settlement(evidence).context, { estimated: true, cost: '0' }),
  'was not charged': (evidence) => Object.assign(settlement(evidence), { event_type: 'release' }),
  'still holds': ({ balances }) => (balances[0].held = '1.00'),
  'other than its entries say': ({ balances }) => (balances[0].spent = '99.00'),
  'missing from the store': ({ balances }) => balances.splice(0),
};

it('passes a calm run, and finds each promise that is broken afterwards', PATIENCE, async (test) => {
  const store = await newLocation('sqlite');
  const drill = await newDrill(test, store);
  await drill.loadOn([await drill.serve()]).more(40);
  await drill.stop();
  const { count, ...evidence } = await drill.judge();
  expect(count('settlement')).to.equal(count('call'));

  for (const [fault, forge] of Object.entries(FORGERIES)) {
    const forged = structuredClone(evidence);
    forge(forged);
    expect(faultsIn(forged).join('\n')).to.include(fault);
  }

  const database = new DatabaseSync(store);
  database.exec("UPDATE audit SET entry = replace(entry, 'hold_', 'held_')");
  database.close();
  const edited = await gather(store, evidence.limits, evidence.served);
  expect(faultsIn(edited).join('\n')).to.include('broken chain');
});
