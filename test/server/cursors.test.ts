import { Writable } from 'node:stream';
import { describe, it } from 'node:test';
import { expect } from 'chai';
import { openStore } from '../../src/stores/open.js';
import { serve } from '../../src/serve.js';
import { succeeded } from '../../src/testing/expect.js';
import { closing } from '../support/scratch.js';
import { STORE_KINDS } from '../support/stores.js';
import { rpc } from './support/client.js';

const NAMES = ['b', 'a', 'é😀', 'a/1', 'Z'];
const document = {
  labels: ['customer'],
  models: { atlas: { provider: 'main', price: { input: 1, output: 1 } } },
  providers: { main: { api: 'openai', base_url: 'http://127.0.0.1:9/v1' } },
  routing: { default_model: 'atlas' },
  guardrails: { required_confirmations: ['refund'] },
  budgets: { zeta: { max_cost: 9 }, each: { max_cost: 9, each: 'customer' }, alpha: { max_cost: 9 } },
};

/** A server with five of everything. `rows.read` counts what it has read of lists and of the audit trail. */
async function setUp(test, location: string) {
  const store = closing(test, await openStore(location));
  const rows = { read: 0 };
  const counted = (found) => ((rows.read += found.length), found);
  const server = closing(
    test,
    await serve({
      policy: { document },
      store: {
        ...store,
        list: (kind, query) => store.list(kind, query).then(counted),
        readAudit: (query) => store.readAudit(query).then(counted),
      },
      env: {},
      port: 0,
      log: new Writable({ write: (_line, _encoding, done) => done() }),
    }),
  );
  const { key } = succeeded(await server.holdpoint.keys.create({ name: 'olga', role: 'operator' }));
  async function ask(method: string, params: object) {
    const { result, error } = await rpc(server.url, key, method, params);
    expect(error).to.equal(undefined);
    return result;
  }
  for (const [index, name] of NAMES.entries()) {
    await ask('key.create', { name: `key-${9 - index}`, role: 'agent' });
    await ask('task.add', { tasks: [{ id: `task-${9 - index}`, prompt: 'Work.' }] });
    await rpc(server.url, key, 'tool.check', { plan: name, calls: [{ name: 'refund' }] });
    const call = {
      plan: name,
      model: 'atlas',
      labels: { customer: name },
      input_tokens: 1,
      max_output_tokens: 1,
    };
    await ask('call.settle', { hold_id: (await ask('call.admit', call)).hold_id });
  }
  return { ask, rows, engine: server.holdpoint };
}

for (const { name, skip, newLocation } of STORE_KINDS) {
  describe(`cursors on ${name}`, { skip }, () => {
    it('give each list whole and in its order, at any size of page, as offsets do', async (test) => {
      const { ask } = await setUp(test, await newLocation());
      for (const [method, filter] of [
        ...['plan.list', 'audit.heads', 'audit.export', 'approval.list'].map((each) => [each, {}] as const),
        ...['task.list', 'key.list', 'budget.list', 'charge.list'].map((each) => [each, {}] as const),
        ['audit.export', { plan: 'a', since: '1d' }],
        ['approval.list', { status: 'pending' }],
        ['task.list', { status: 'queued' }],
      ] as const) {
        const whole = await ask(method, filter);
        expect(whole.length, method).to.be.at.least(3);
        for (const limit of [1, 2, whole.length]) {
          let cursor = null;
          for (let offset = 0; offset < whole.length; offset += limit) {
            const page = await ask(method, { ...filter, cursor, limit });
            expect(page.items, method).to.deep.equal(whole.slice(offset, offset + limit));
            expect(await ask(method, { ...filter, offset, limit }), method).to.deep.equal(page.items);
            cursor = page.next_cursor;
          }
          expect(cursor, method).to.equal(null);
        }
      }
    });

    it('read nothing of the earlier pages', async (test) => {
      const { ask, rows, engine } = await setUp(test, await newLocation());
      const check = (plan: string) => engine.checkTools({ plan, calls: [{ name: 'search' }] });
      await Promise.all(Array.from({ length: 1000 }, (_, index) => check(`p${index}`)));
      for (const method of ['plan.list', 'audit.export']) {
        const { next_cursor: cursor } = await ask(method, { cursor: null });
        rows.read = 0;
        const { items } = await ask(method, { cursor });
        expect(rows.read, method).to.equal(items.length).and.be.above(0);
      }
    });
  });
}
