import assert from 'node:assert/strict';
import { it, type TestContext } from 'node:test';
import fc from 'fast-check';
import { openParts } from '../../src/app/open.js';
import { answerRpc } from '../../src/server/rpc/json-rpc.js';
import { METHODS } from '../../src/server/rpc/methods.js';
import { closing } from '../support/scratch.js';
import { anyJson, awkwardText, damaged, RUNS, withOneFault } from './inputs.js';

const GOOD = {
  'session.create': { model: 'atlas' },
  'config.set': { session_id: 's', key: 'model', value: 'atlas' },
  preflight: { gate: 'nightly', settings: { region: 'eu' }, request: {}, start: 'p' },
  route: { model: 'atlas', request: { messages: [{ role: 'user', content: 'Hi' }] } },
  cost: { model: 'atlas', usage: { prompt_tokens: 5, completion_tokens: 5 } },
  'plan.load': { id: 'p', metadata: { guardrails: { max_steps: 5, max_cost: '1' } } },
  'task.add': { tasks: [{ prompt: 'Work.', priority: 1, depends_on: [] }] },
  'call.admit': { plan: 'q', model: 'atlas', input_tokens: 5, max_output_tokens: 5 },
  'audit.verify': { heads: [{ plan: 'p', head: '0'.repeat(64) }] },
};

/** Gives the text of the reply, and throws whatever the server would have logged as a fault of its own. */
function newAsker(test: TestContext) {
  const document = {
    models: { atlas: { price: { input: 1, output: 1 } } },
    gates: {
      nightly: {
        settings: { region: 'string' },
        rules: [{ code: 'far', require: 'settings.region == "eu"', message: 'Too far.' }],
      },
    },
  };
  const { holdpoint, context } = openParts({ policy: { document }, store: 'memory', env: {} });
  closing(test, holdpoint);
  const scope = { context: context(), decided() {}, failed: assert.ifError };
  return async (body: string | Buffer) => String((await answerRpc(scope, Buffer.from(body))).body);
}

it('answers any bytes in JSON-RPC, with no fault of its own', async (test) => {
  const ask = newAsker(test);
  const requests = Object.entries(GOOD).map(([method, params]) => ({
    jsonrpc: '2.0',
    id: 1,
    method,
    params,
  }));
  const documents = fc.oneof(
    { weight: 4, arbitrary: fc.oneof(...requests.map(withOneFault)) },
    fc.record({
      jsonrpc: fc.constant('2.0'),
      id: anyJson,
      method: fc.constantFrom(...METHODS.keys()),
      params: anyJson,
    }),
    anyJson,
  );
  const texts = fc
    .oneof(documents, fc.array(documents, { maxLength: 3 }))
    .map((given) => JSON.stringify(given));
  const property = fc.asyncProperty(fc.oneof(texts, texts, damaged(texts)), async (body) => {
    for (const response of [JSON.parse((await ask(body)) || '[]')].flat()) {
      assert.deepEqual(Object.keys(response), ['jsonrpc', 'id', 'error' in response ? 'error' : 'result']);
      assert.notEqual(response.error?.code, -32603);
    }
  });
  await fc.assert(property, RUNS);
});

it('answers a batch in order, with each id as it was written and nothing for a notification', async (test) => {
  const ask = newAsker(test);
  const id = fc.oneof(
    fc.bigInt(-(10n ** 25n), 10n ** 25n).map(String),
    awkwardText.map((text) => JSON.stringify(text)),
    fc.constantFrom('null', undefined),
  );
  const result = JSON.stringify(
    JSON.parse(await ask('{"jsonrpc":"2.0","id":1,"method":"plan.list"}')).result,
  );
  const property = fc.asyncProperty(fc.array(id, { minLength: 1 }), async (ids) => {
    const batch = ids.map((one) => `{"jsonrpc":"2.0",${one ? `"id":${one},` : ''}"method":"plan.list"}`);
    const expected = ids.flatMap((one) => (one ? `{"jsonrpc":"2.0","id":${one},"result":${result}}` : []));
    assert.equal(await ask(`[${batch}]`), expected.length > 0 ? `[${expected}]` : '');
  });
  await fc.assert(property, RUNS);
});
