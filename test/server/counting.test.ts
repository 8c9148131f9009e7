import { createRequire } from 'node:module';
import { Writable } from 'node:stream';
import { it } from 'node:test';
import { expect } from 'chai';
import { serve } from '../../src/serve.js';
import { succeeded } from '../../src/testing/expect.js';
import { startScriptedProvider } from '../../src/testing/scripted/provider.js';
import { closing, scratchFolder } from '../support/scratch.js';
import { jsonHeaders, rpc, send } from './support/client.js';
import { requestFor } from './support/requests.js';

// Each word is one token, of nine bytes.
const words = (count: number) => ' elephant'.repeat(count);

it("counts no token on the thread that serves requests, whichever model's window asks for it", async (test) => {
  const provider = closing(test, await startScriptedProvider());
  const document = {
    providers: { main: { api: 'openai', base_url: provider.url } },
    models: {
      atlas: { provider: 'main', fallbacks: ['small', 'large'] },
      small: { provider: 'main', context_tokens: 1000 },
      large: { provider: 'main', context_tokens: 20_000 },
    },
    routing: { tiers: { default: { model: 'large' } } },
  };
  const log = new Writable({ write: (_line, _encoding, done) => done() });
  const store = `${scratchFolder()}/state.db`;
  const server = closing(test, await serve({ policy: { document }, store, port: 0, env: {}, log }));
  const { key } = succeeded(await server.holdpoint.keys.create({ name: 'ann', role: 'agent' }));
  const call = (model: string, count: number, path?: string) => {
    const sent = requestFor('responses', model, {}, words(count));
    return send(server.url, { ...sent, path: path ?? sent.path, headers: jsonHeaders(key) }).ended;
  };

  expect((await call('auto', 20_000)).status).to.equal(200);
  expect((await call('auto', 20_001)).text).to.include('context_too_large');
  provider.script({ model: 'atlas', status: 500 });
  expect((await call('atlas', 10_000)).headers['x-holdpoint-model']).to.equal('large');
  const counted = await call('atlas', 30_000, '/v1/responses/input_tokens');
  expect(JSON.parse(counted.text).input_tokens).to.equal(30_000);
  const routed = await rpc(server.url, key, 'route', { request: { input: words(19_000) } });
  expect(routed.result.source).not.to.equal('capability_blocked');

  const loaded = Object.keys(createRequire(import.meta.url).cache);
  expect(loaded.filter((path) => path.includes('gpt-tokenizer'))).to.deep.equal([]);
});
