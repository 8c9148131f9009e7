import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Writable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { test, type TestContext } from 'node:test';
import { expect } from 'chai';
import { collect } from '../../src/engine/collect.js';
import { serve } from '../../src/serve.js';
import { History } from '../../src/gateway/apis/common/history.js';
import { succeeded } from '../../src/testing/expect.js';
import { chance } from '../faults/support/chance.js';
import { jsonHeaders, send } from '../server/support/client.js';
import { closing } from '../support/scratch.js';

const MARK = { cache_control: { type: 'ephemeral' } };
const words = (tokens: number, seed = 0) => String(seed).padStart(4, '0') + ' the'.repeat(tokens - 1);
const textsIn = (part): string[] =>
  typeof part === 'string'
    ? [part]
    : Array.isArray(part)
      ? part.flatMap(textsIn)
      : part
        ? textsIn(part.content ?? part.text)
        : [];
const tokensIn = (body) => Math.ceil(textsIn([body.system, body.messages, body.input]).join('').length / 4);

/** Counts four bytes a token, and has each prompt cached for the next, as a provider does. */
async function startProvider(context: TestContext, countStatus: number) {
  const paths: string[] = [];
  let cached = 0;
  const server = createServer(async (request, response) => {
    const body = await json(request);
    const tokens = tokensIn(body);
    paths.push(request.url);
    if (/count_tokens|input_tokens/.test(request.url)) {
      const isValid = !('max_tokens' in body || 'max_output_tokens' in body);
      return response.writeHead(isValid ? countStatus : 400).end(JSON.stringify({ input_tokens: tokens }));
    }
    const read = Math.min(cached, tokens);
    const output_tokens = Math.min(200, body.max_tokens ?? body.max_output_tokens);
    const usage = request.url.endsWith('/messages')
      ? {
          input_tokens: 0,
          cache_read_input_tokens: read,
          cache_creation_input_tokens: tokens - read,
          output_tokens,
        }
      : { input_tokens: tokens, input_tokens_details: { cached_tokens: read }, output_tokens };
    cached = tokens;
    response
      .setHeader('content-type', 'application/json')
      .end(JSON.stringify({ content: [], output: [], usage }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  context.after(() => void server.close().closeAllConnections());
  return { paths, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1` };
}

async function startGateway(
  context: TestContext,
  {
    max_cost = 1,
    input = 3,
    output = 15,
    api = 'anthropic',
    count_tokens = false,
    countStatus = 200,
    more = {},
  },
) {
  const provider = await startProvider(context, countStatus);
  const price = {
    input,
    output,
    cache_read: input / 10,
    cache_write: input * 1.25,
    cache_write_1h: input * 2,
  };
  const document = {
    providers: { main: { api, base_url: provider.url, count_tokens } },
    models: { big: { provider: 'main', context_tokens: 1_000_000, max_output_tokens: 128_000, price } },
    guardrails: { max_cost },
    holds: { fit_output: true },
    ...more,
  };
  const log = new Writable({ write: (_line, _encoding, done) => done() });
  const server = closing(
    context,
    await serve({ policy: { document }, store: 'memory', port: 0, env: {}, log }),
  );
  const { key } = succeeded(await server.holdpoint.keys.create({ name: 'ann', role: 'agent' }));
  const headers = jsonHeaders(key, { 'x-holdpoint-plan': 'run' });

  async function call(messages, fields = {}) {
    const [path, body] =
      api === 'anthropic'
        ? ['/v1/messages', { max_tokens: 128_000, messages }]
        : ['/v1/responses', { max_output_tokens: 128_000, input: messages }];
    const sent = { path, headers, body: JSON.stringify({ model: 'big', ...body, ...fields }) };
    return (await send(server.url, sent).ended).status;
  }
  const trail = async () => (await collect(server.holdpoint.audit.export())).map((entry) => entry.context);
  const counted = async () => (await trail()).findLast(({ request }) => request).request.counted;
  return { call, trail, counted, paths: provider.paths, holdpoint: server.holdpoint };
}

const user = (text: string) => ({ role: 'user', content: text });
const marked = (text: string) => ({ role: 'user', content: [{ type: 'text', text, ...MARK }] });
const assistant = (text: string) => ({ role: 'assistant', content: text });

for (const api of ['anthropic', 'openai'])
  for (const [max_cost, input, output, least] of [
    [1, 3, 15, 0.6],
    [5, 5, 25, 0.7],
  ])
    test(`a cached ${api} conversation that grows 2,000 tokens a turn uses ${least * 100}% of $${max_cost}, and never more than all`, async (context) => {
      const { call, trail, holdpoint } = await startGateway(context, { api, max_cost, input, output });
      const history = [];
      let turns = 0;
      for (; ; turns++) {
        const text = words(1800, turns);
        const status = await call([...history, api === 'anthropic' ? marked(text) : user(text)]);
        if (status !== 200) {
          expect(status).to.equal(402);
          break;
        }
        history.push(user(text), assistant(words(200)));
      }
      const spent = Number(succeeded(await holdpoint.plans.export('run')).counters.spent);
      context.diagnostic(`${turns} turns spent $${spent} of $${max_cost}`);
      expect(spent / max_cost).to.be.within(least, 1);
      for (const { cost, held } of await trail()) if (cost) expect(Number(cost)).to.be.at.most(Number(held));
      expect((await holdpoint.replay()).changed).to.equal(0);
    });

const [FIRST, NEXT] = [user(words(10_000)), [assistant('Yes.'), user('More.')]];

test('an earlier count is used only for a request that continues that very conversation', async (context) => {
  const { call, counted } = await startGateway(context, {});
  await call([FIRST], { system: 'Be brief.' });
  const boundOf = async (messages, fields = {}) => {
    await call(messages, { system: 'Be brief.', ...fields });
    return (await counted())?.input_tokens;
  };
  expect(await boundOf([FIRST, ...NEXT])).to.be.within(10_006, 10_200);
  expect(await boundOf([FIRST, ...NEXT], { system: words(500) }), 'a new system block').to.be.within(
    12_000,
    12_200,
  );
  expect(await boundOf([user(words(10_000, 1)), ...NEXT]), 'another start').to.equal(undefined);
  const others = [
    { tools: [{ name: 'look', input_schema: {} }] },
    { novelty: 'on' },
    { context_management: { edits: [{ type: 'clear_tool_uses_20250919' }] } },
  ];
  for (const fields of others)
    expect(await boundOf([FIRST, ...NEXT], fields), JSON.stringify(fields)).to.equal(undefined);
  const file = { role: 'user', content: [{ type: 'document', source: { type: 'file', file_id: 'f' } }] };
  expect(await boundOf([FIRST, file]), 'a new file').to.equal(undefined);
});

test('a prompt that the provider edits is never bounded by its earlier count', async (context) => {
  const { call, counted } = await startGateway(context, { api: 'openai' });
  await call([FIRST], { truncation: 'auto' });
  await call([FIRST, ...NEXT], { truncation: 'auto' });
  expect(await counted()).to.equal(undefined);
});

test('a request that fits as it is keeps the cheap bound', async (context) => {
  const { call, counted, paths } = await startGateway(context, { count_tokens: true, max_cost: 100 });
  await call([FIRST]);
  await call([FIRST, ...NEXT]);
  expect([await counted(), paths.length]).to.deep.equal([undefined, 2]);
});

const LONG = [user(words(100_000))];

for (const [api, path] of [
  ['anthropic', '/v1/messages/count_tokens'],
  ['openai', '/v1/responses/input_tokens'],
])
  test(`a long first prompt is counted at ${path}`, async (context) => {
    const { call, counted, paths } = await startGateway(context, { api, count_tokens: true });
    expect(await call(LONG)).to.equal(200);
    expect(paths[0]).to.equal(path);
    expect(await counted()).to.deep.equal({ model: 'big', by: 'counting_route', input_tokens: 102_064 });
  });

test('a count that fails leaves the cheap bound', async (context) => {
  const { call, paths } = await startGateway(context, { count_tokens: true, countStatus: 500 });
  expect([await call(LONG), paths]).to.deep.equal([402, ['/v1/messages/count_tokens']]);
});

for (const [why, setup] of Object.entries({
  'that has no counting route': {},
  'whose model needs consent': { count_tokens: true, more: { guards: { cost: { input_above: 1 } } } },
  'when no count could make the call fit': { count_tokens: true, max_cost: 0 },
}))
  test(`a prompt is not shown to a provider ${why}`, async (context) => {
    const { call, paths } = await startGateway(context, setup);
    expect([await call(LONG), paths]).to.deep.equal([402, []]);
  });

test('a bound from earlier usage is never below the count, however the conversation is changed', () => {
  const { below } = chance('conversations');
  const text = () => Array.from({ length: below(60) }, () => ['a', ' ', '世', '🎉', '1'][below(5)]).join('');
  // As dense as a tokenizer can be, for all but one letter.
  const count = (body) =>
    Buffer.byteLength(textsIn([body.system, body.messages]).join('').replaceAll('a', '')) +
    4 * body.messages.length;
  const changes = [
    (body) => body.messages.push(assistant(text()), marked(text())),
    (body) => body.messages.push(user('世'.repeat(below(500)))),
    (body) => (body.messages[below(body.messages.length)] = user('1'.repeat(below(500)))),
    (body) => body.messages.splice(below(body.messages.length), 0, user('1'.repeat(below(500)))),
    (body) => body.messages.splice(1 + below(body.messages.length)),
    (body) => body.system.splice(below(3), below(2), { type: 'text', text: '1'.repeat(below(500)) }),
    (body) => body.system.push(...body.system.slice(0, 1)),
  ];
  let bounded = 0;
  for (let run = 0; run < 50; run++) {
    const [body, earlier] = [{ system: [], messages: [user(text())] }, new Map()];
    for (let turn = 0; turn < 20; turn++) {
      const history = new History(structuredClone(body), '/messages', 'messages');
      const bound = history.boundFrom('ann', earlier);
      if (bound !== undefined) bounded++;
      expect(bound ?? Infinity, `run ${run}, turn ${turn}`).to.be.at.least(count(body));
      expect(history.boundFrom('bob', earlier)).to.equal(undefined);
      earlier.set(history.idIn('ann'), { tokens: count(body), system: history.system });
      changes[below(changes.length)](body);
    }
  }
  expect(bounded).to.be.above(500);
});
