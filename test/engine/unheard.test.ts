import { it } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import { expect } from 'chai';
import { settleWithRetry } from '../../src/engine/calls/holds.js';
import { StoreUnavailableError } from '../../src/engine/store.js';

it('leaves no rejection unheard when a later try of a settlement fails in a new way', async (test) => {
  test.mock.timers.enable({ apis: ['setTimeout'] });
  const failures = [new StoreUnavailableError('away'), new SyntaxError('a damaged record')];
  const store = { transact: () => Promise.reject(failures.shift()) };
  const hold = { id: 'hold_1', plans: ['p'], amount: '1.00' };
  const charge = await settleWithRetry({ store, policy: {} }, hold, { cost: '0.10' });
  expect(charge).to.deep.equal({ cost: '0.10', estimated: false });
  // The runner fails a test in which a rejection goes unhandled.
  test.mock.timers.runAll();
  await setImmediate();
  expect(failures).to.deep.equal([]);
});
