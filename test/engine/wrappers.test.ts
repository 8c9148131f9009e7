import { rejects } from 'node:assert/strict';
import { it } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { openHoldpoint, openStore, StoreUnavailableError } from '../../src/index.js';

const policy = {
  document: {
    models: { atlas: { price: { input: 10, output: 100 } } },
    routing: { default_model: 'atlas' },
    guardrails: { max_cost: 1, required_confirmations: ['pay'] },
  },
};
const CALL = { plan: 'p', input_tokens: 1000, max_output_tokens: 100 };
const USAGE = { usage: { prompt_tokens: 100, completion_tokens: 10 } };

const open = (options = {}) => openHoldpoint({ policy, store: 'memory', ...options });
const books = async (engine) => (({ spent, held }) => [spent, held])((await engine.plans.show('p')).value);

async function until(holds) {
  while (!(await holds())) await sleep(5);
}

it("charges the usage in a provider's reply, and gives the reply back", async () => {
  expect(await open().call(CALL, async () => USAGE)).to.deep.equal({
    ok: true,
    value: USAGE,
    model: 'atlas',
    cost: '0.002',
    estimated: false,
  });
});

for (const reply of ['text', { usage: { prompt_tokens: -1 } }, { usage: { images: 1 } }]) {
  it(`charges the hold, as an estimate, for the reply ${JSON.stringify(reply)}`, async () => {
    expect(await open().call(CALL, () => reply)).to.include({ cost: '0.02', estimated: true });
  });
}

const failures = {
  "a provider's error status": [{ status: 500 }, '0.00'],
  'a refused connection': [{ cause: { cause: { code: 'ECONNREFUSED' } } }, '0.00'],
  'a time-out, which may have been billed': [{ code: 'ETIMEDOUT' }, '0.02'],
};
for (const [name, [fields, spent]] of Object.entries(failures)) {
  it(`charges $${spent} for ${name}, and throws it on`, async () => {
    const engine = open();
    const error = Object.assign(new Error('failed'), fields);
    await rejects(
      engine.call(CALL, () => Promise.reject(error)),
      error,
    );
    expect(await books(engine)).to.deep.equal([spent, '0.00']);
  });
}

it('refuses a call whose cost has no bound', async () => {
  expect((await open().call({ plan: 'p' }, () => expect.fail('it ran'))).error.message).to.contain(
    'input_tokens',
  );
});

it('keeps the hold of a long call alive', async () => {
  const clock = { time: 0, now: () => clock.time };
  const store = await openStore('memory');
  const engine = open({ clock, store });
  await engine.call({ ...CALL, hold_seconds: 0.03 }, async ({ hold_id }) => {
    clock.time = 20;
    await until(async () => (await store.get('hold', hold_id)).expires_at === 50);
    clock.time = 40;
    expect(await books(engine)).to.deep.equal(['0.00', '0.02']);
  });
});

it('gives the paid reply when the store fails afterwards, and settles once it is back', async () => {
  const store = await openStore('memory');
  let down = false;
  const transact = (...parameters) =>
    down ? Promise.reject(new StoreUnavailableError('down')) : store.transact(...parameters);
  const engine = open({ store: { ...store, transact } });
  expect(await engine.call(CALL, () => ((down = true), USAGE))).to.include({ ok: true, value: USAGE });
  await rejects(
    engine.call(CALL, () => expect.fail('it ran')),
    { code: 'store_unavailable' },
  );
  down = false;
  await until(async () => (await books(engine))[1] === '0.00');
  expect(await books(engine)).to.deep.equal(['0.002', '0.00']);
});

it('runs a wrapped tool, with all of its parameters, once for each grant', async () => {
  const engine = open();
  const runs = [];
  const pay = engine.tool({ plan: 'p', name: 'pay' }, (...parameters) => runs.push(parameters) && 'paid');
  await engine.approvals.grant((await pay({ cents: 10n })).error.approval_id);
  expect(await pay({ cents: 10n }, 'options')).to.equal('paid');
  expect((await pay({ cents: 10n })).error.code).to.equal('confirmation_required');
  expect(runs).to.deep.equal([[{ cents: 10n }, 'options']]);
});

it('refuses arguments that an operator could not tell apart, or that are too large to keep', async () => {
  const pay = open({ limits: { arguments_bytes: 20 } }).tool({ plan: 'p', name: 'pay' }, () =>
    expect.fail('it ran'),
  );
  expect((await pay(new Map([['cents', 1]]))).error.code).to.equal('invalid_request');
  expect((await pay({ note: 'x'.repeat(20) })).error.code).to.equal('too_large');
});

it('needs a grant for each of two equal calls that are made together, and uses none until it has both', async () => {
  const engine = open();
  const twice = { plan: 'p', calls: [{ name: 'pay' }, { name: 'pay' }] };
  const [first, second] = (await engine.checkTools(twice)).error.details.pending;
  await engine.approvals.grant(first);
  expect((await engine.checkTools(twice)).error.approval_id).to.equal(second);
  await engine.approvals.grant(second);
  expect((await engine.checkTools(twice)).ok).to.equal(true);
});
