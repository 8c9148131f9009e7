// A server that ran out of memory would cut every stream. So a body that does not fit waits briefly, and is then
// turned away with a refusal that clients retry.
import { describe, test, type TestContext } from 'node:test';
import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import { expect } from 'chai';
import type { Sent } from './support/client.js';
import { newGateway, USUAL_REPLY } from './support/gateway.js';
import { expectRefusal, expectServedBy } from './support/replies.js';
import { requestFor } from './support/requests.js';
import { eventually } from './support/waiting.js';

const MIB = 1024 * 1024;

function plain(bytes: number, fields = {}): Sent {
  const sent = requestFor('chat', 'atlas', { max_tokens: 10, ...fields });
  return { ...sent, body: String(sent.body).padEnd(bytes) };
}
const chunked = (bytes: number): Sent => ({ ...plain(bytes), headers: { 'transfer-encoding': 'chunked' } });
const compressed = (bytes: number, encoding = 'gzip', pack = gzipSync): Sent => ({
  ...plain(0),
  headers: { 'content-encoding': encoding },
  body: pack(plain(bytes).body),
});
const rpc = (bytes: number): Sent => ({
  path: '/rpc',
  body: '{"jsonrpc":"2.0","id":1,"method":"route","params":{"model":"atlas"}}'.padEnd(bytes),
});

describe('the size of one body', () => {
  test('may be 32 MiB, and no byte more', async (t) => {
    const { call, main } = await newGateway(t);
    const refused = await call(plain(32 * MIB + 1)).ended;
    expect(expectRefusal(refused, 413, 'too_large')).to.include('HOLDPOINT_LIMITS');
    expect(main.requests).to.have.length(0);
    expectServedBy(await call(plain(32 * MIB)).ended, 'atlas');
  });

  for (const [encoding, pack] of Object.entries({
    gzip: gzipSync,
    deflate: deflateSync,
    br: brotliCompressSync,
  }))
    test(`a body in ${encoding} is read`, async (t) => {
      const { call } = await newGateway(t);
      expectServedBy(await call(compressed(0, encoding, pack)).ended, 'atlas');
    });

  test('is that of a compressed body once unpacked', async (t) => {
    const { call } = await newGateway(t);
    expectRefusal(await call(compressed(33 * MIB)).ended, 413, 'too_large');
  });

  test('is checked as a chunked body arrives', async (t) => {
    const { call } = await newGateway(t, {}, 'body_bytes=200000');
    expectRefusal(await call(chunked(200_001)).ended, 413, 'too_large');
  });

  test('is judged against a window in tokens, not bytes', async (t) => {
    const models = {
      atlas: { provider: 'main', context_tokens: 1000 },
      sage: { provider: 'spare', context_tokens: 100_000 },
    };
    const tiers = { default: 'atlas', plan: { model: 'atlas', fallbacks: ['sage'] } };
    const { call, main, spare } = await newGateway(t, { models, routing: { tiers } });
    const words = (count: number, model: string) =>
      call(requestFor('chat', model, { max_tokens: 10 }, ' elephant'.repeat(count))).ended;
    expectRefusal(await words(1100, 'auto'), 422, 'context_too_large');
    expect([...main.requests, ...spare.requests]).to.have.length(0);
    expectServedBy(await words(900, 'auto'), 'atlas');
    expectServedBy(await words(1100, 'tier:plan'), 'sage');
  });
});

describe('with room for 100,000 bytes of bodies', () => {
  function small(t: TestContext) {
    const models = { atlas: { provider: 'main', fallbacks: ['wren'] }, wren: { provider: 'spare' } };
    return newGateway(t, { models }, 'inflight_bytes=100000');
  }

  /** A server in which a body of this size is waiting for its reply. */
  async function busyWith(t: TestContext, bytes: number) {
    const gateway = await small(t);
    gateway.main.script({ ...USUAL_REPLY, pause: { at: 'start', until: gateway.pause.until } });
    gateway.call(plain(bytes));
    await eventually(() => expect(gateway.main.requests).to.have.length(1));
    return gateway;
  }

  test('a body that just fits is served', async (t) => {
    const { call } = await busyWith(t, 60_000);
    expectServedBy(await call(plain(40_000)).ended, 'atlas');
  });

  test('one byte more is told to come back, and leaves no trace', async (t) => {
    const { call, main, history } = await busyWith(t, 60_000);
    const refused = await call(plain(40_001)).ended;
    expect(expectRefusal(refused, 503, 'overloaded')).to.include('raise inflight_bytes in HOLDPOINT_LIMITS');
    expect(refused.headers['retry-after']).to.match(/^[1-9]\d*$/);
    expect(main.requests).to.have.length(1);
    expect(await history()).to.deep.equal(['call']);
  });

  for (const form of [chunked, compressed, rpc])
    test(`a ${form.name} body counts as well`, async (t) => {
      const { call } = await busyWith(t, 60_000);
      const { status, text } = await call(form(50_000)).ended;
      expect(status).to.equal(503);
      expect(text).to.include('overloaded');
    });

  test('a short body of many values counts as what they take once parsed', async (t) => {
    const { call } = await busyWith(t, 60_000);
    expectRefusal(await call(plain(0, { extra: Array(2000).fill({}) })).ended, 503, 'overloaded');
  });

  test('a short RPC request needs no room, so an operator can reach a full server', async (t) => {
    const { call } = await busyWith(t, 100_000);
    const { status, text } = await call(rpc(4096)).ended;
    expect(status).to.equal(200);
    expect(JSON.parse(text)).to.have.all.keys('jsonrpc', 'id', 'result');
  });

  for (const form of [plain, chunked, compressed])
    test(`a ${form.name} body that is larger than all the room goes by itself`, async (t) => {
      const { call } = await small(t);
      expectServedBy(await call(form(300_000)).ended, 'atlas');
    });

  test('a fallback gets the whole body', async (t) => {
    const { call, main } = await small(t);
    main.script({ status: 500 });
    expectServedBy(await call(plain(90_000)).ended, 'wren');
  });

  test('a body gives up its room once its stream has begun', async (t) => {
    const { call, main, pause } = await small(t);
    main.script({ ...USUAL_REPLY, pause: { at: 'middle', until: pause.until } });
    const stream = call(plain(90_000, { stream: true }));
    await eventually(() => expect(stream.status).to.equal(200));
    expectServedBy(await call(plain(90_000)).ended, 'atlas');
  });

  test('a body gives up its room when its sender leaves half way', async (t) => {
    const { call, server } = await small(t);
    const { keysChecked } = server;
    const half = call(plain(45_000), { 'content-length': '90000' });
    await eventually(() => expect(server.keysChecked).to.be.above(keysChecked));
    half.hangUp();
    await eventually(() => expect(server.log).to.have.length(1));
    expectServedBy(await call(plain(90_000)).ended, 'atlas');
  });
});
