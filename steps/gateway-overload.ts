import { gzipSync } from 'node:zlib';
import { Given, When } from '@cucumber/cucumber';
import { expect } from 'chai';
import type { Sent } from '../test/server/support/client.js';
import { requestFor } from '../test/server/support/requests.js';
import { eventually } from '../test/server/support/waiting.js';
import { start } from './gateway-requests.js';
import { gatewayOf, USUAL_REPLY } from './gateway-state.js';

function chatOf(bytes: number, fields = {}): Sent {
  const sent = requestFor('chat', 'atlas', { max_tokens: 10, ...fields });
  return { ...sent, body: String(sent.body).padEnd(bytes) };
}

const withHeaders = (sent: Sent, more: object): Sent => ({ ...sent, headers: { ...sent.headers, ...more } });

const FORMS: Record<string, (bytes: number) => Sent> = {
  plain: chatOf,
  chunked: (bytes) => withHeaders(chatOf(bytes), { 'transfer-encoding': 'chunked' }),
  compressed: (bytes) =>
    withHeaders({ ...chatOf(bytes), body: gzipSync(chatOf(bytes).body) }, { 'content-encoding': 'gzip' }),
  'JSON-RPC': (bytes) => ({
    path: '/rpc',
    body: '{"jsonrpc":"2.0","id":1,"method":"route","params":{"model":"atlas"}}'.padEnd(bytes),
  }),
};

Given('a call with a body of {int} bytes is waiting for {string}', async function (bytes, name) {
  const gateway = gatewayOf(this);
  const provider = gateway.providers[name];
  provider.script({ ...USUAL_REPLY, pause: { at: 'start', until: gateway.pause.until } });
  gateway.running = start(this, chatOf(bytes));
  await eventually(() => expect(provider.requests).to.have.length(1));
});

Given('a stream with a body of {int} bytes has begun', async function (bytes) {
  const running = (gatewayOf(this).running = start(this, chatOf(bytes, { stream: true })));
  await eventually(() => expect(running.status).to.equal(200));
});

Given('the agent has sent half of a body of {int} bytes, and hung up', async function (bytes) {
  const gateway = gatewayOf(this);
  const half = start(this, withHeaders(chatOf(bytes / 2), { 'content-length': String(bytes) }));
  await eventually(() => expect(gateway.keysChecked).to.be.above(0));
  half.hangUp();
  await eventually(() => expect(gateway.log).to.include('"request"'));
});

When(
  /^the agent sends a (plain|chunked|compressed|JSON-RPC) body of (\d+) bytes$/,
  async function (form, bytes) {
    await start(this, FORMS[form](Number(bytes))).ended;
  },
);

When('the agent sends a body of {int} empty objects', async function (count) {
  await start(this, chatOf(0, { extra: Array(count).fill({}) })).ended;
});
