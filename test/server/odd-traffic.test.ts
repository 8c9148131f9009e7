import { getEventListeners, once } from 'node:events';
import { connect } from 'node:net';
import { PassThrough } from 'node:stream';
import { it } from 'node:test';
import { expect } from 'chai';
import { openStore, StoreUnavailableError } from '../../src/index.js';
import { serve } from '../../src/serve.js';
import { startScriptedProvider } from '../../src/testing/index.js';
import { closing } from '../support/scratch.js';
import { eventually } from './support/waiting.js';

async function start(test, guardrails = {}, options = {}) {
  const provider = closing(test, await startScriptedProvider());
  const document = {
    providers: { main: { api: 'openai', base_url: provider.url } },
    models: { atlas: { provider: 'main', max_output_tokens: 16_000, price: { input: 3, output: 15 } } },
    guardrails: { required_confirmations: ['refund'], ...guardrails },
  };
  const memory = await openStore('memory');
  const outage = { on: false, failures: 0 };
  function transact(...given) {
    if (!outage.on) return memory.transact(...given);
    outage.failures++;
    return Promise.reject(new StoreUnavailableError('secret/path.db'));
  }
  const log = new PassThrough();
  const server = closing(
    test,
    await serve({ policy: { document }, store: { ...memory, transact }, port: 0, log, ...options }),
  );
  const { key } = (await server.holdpoint.keys.create({ name: 'agent', role: 'operator' })).value;
  const post = (body = {}, headers = { 'x-holdpoint-plan': 'p' }, path = 'chat/completions') =>
    fetch(`${server.url}/v1/${path}`, {
      method: 'POST',
      headers: { 'x-api-key': key, ...headers },
      body: JSON.stringify({ model: 'atlas', messages: [], ...body }),
    });
  return { provider, server, holdpoint: server.holdpoint, post, outage, memory, log };
}

const events = (...all) => all.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
const chatStream = (...calls) =>
  `${events(...calls.map((call) => ({ choices: [{ index: 0, delta: { tool_calls: [call] } }] })))}data: [DONE]\n\n`;
const item = (name) => ({ type: 'function_call', call_id: name, name, arguments: '{}' });

async function arrived(provider, count) {
  while (provider.requests.length < count) await new Promise((resolve) => setTimeout(resolve, 2));
}

function pause() {
  let release;
  const until = new Promise((resolve) => (release = resolve));
  return { pause: { at: 'start', until }, release };
}

const disguised = {
  'shares its index with another': [
    'chat/completions',
    chatStream(
      { index: 0, id: 'a', function: { name: 'lookup' } },
      { index: 0, id: 'b', function: { name: 'refund' } },
    ),
  ],
  'is renamed half way': [
    'chat/completions',
    chatStream(
      { index: 0, id: 'a', function: { name: 'lookup' } },
      { index: 0, function: { name: 'refund' } },
    ),
  ],
  'has its name in pieces': [
    'chat/completions',
    chatStream({ index: 0, id: 'a', function: { name: 're' } }, { index: 0, function: { name: 'fund' } }),
  ],
  'is left out of the final list': [
    'responses',
    events(
      { type: 'response.output_item.done', output_index: 0, item: item('refund') },
      { type: 'response.completed', response: { output: [item('lookup')] } },
    ),
  ],
};
for (const [name, [path, raw]] of Object.entries(disguised)) {
  it(`withholds a streamed tool call that ${name}`, async (test) => {
    const { provider, post } = await start(test);
    provider.script({ raw });
    const text = await (await post({ stream: true }, undefined, path)).text();
    expect(text)
      .to.contain('confirmation_required')
      .and.not.to.match(/tool_calls|call_id/);
  });
}

it('takes no stray field, and no zero, for an output limit', async (test) => {
  const { provider, post } = await start(test, { max_cost: 0.01 });
  await post({ max_output_tokens: 1 });
  expect(provider.requests[0].body.max_completion_tokens).to.be.within(16, 666);
  expect((await post({ max_tokens: 0 })).status).to.equal(400);
});

it('keeps the reply of each of two equal requests that ran side by side', async (test) => {
  const { provider, post, holdpoint } = await start(test);
  const { release, ...paused } = pause();
  provider.script(
    ...[1, 2].map((amount) => ({ ...paused, tools: [{ name: 'refund', arguments: { amount } }] })),
  );
  const both = Promise.all([post(), post()]);
  await arrived(provider, 2);
  release();
  for (const reply of (await both).reverse())
    await holdpoint.approvals.grant((await reply.json()).error.approval_id);
  const again = [await (await post()).json(), await (await post()).json()];
  expect(
    again.map(({ choices }) => JSON.parse(choices[0].message.tool_calls[0].function.arguments).amount).sort(),
  ).to.deep.equal([1, 2]);
  expect(provider.requests).to.have.length(2);
});

it("runs a session's calls under its plan, as one turn until the last has ended", async (test) => {
  const { provider, post, holdpoint } = await start(test);
  const { session_id } = (await holdpoint.sessions.create({ model: 'atlas', plan: 'chat' })).value;
  const running = async () => (await holdpoint.sessions.get({ session_id })).value.running;
  const { release, ...paused } = pause();
  provider.script(paused);
  const slow = post({}, { 'x-holdpoint-session': session_id });
  await arrived(provider, 1);
  await post({}, { 'x-holdpoint-session': session_id });
  expect(await running()).to.equal(true);
  release();
  await slow;
  expect([await running(), (await holdpoint.plans.show('chat')).value.steps]).to.deep.equal([false, 2]);
});

it('names no store to the caller in an outage, and makes the overdue settlement when it closes', async (test) => {
  const { provider, post, outage, server, memory } = await start(test);
  const { release, ...paused } = pause();
  provider.script({ ...paused, tools: [{ name: 'lookup', arguments: {} }] });
  const asking = post();
  await arrived(provider, 1);
  outage.on = true;
  release();
  expect(await (await asking).text())
    .to.contain('store_unavailable')
    .and.not.to.contain('secret');
  outage.on = false;
  await server.close();
  expect(await memory.get('plan', 'p')).to.nested.include({ held: '0.00', 'counters.spent': '0.000105' });
});

it('waits, as it closes, for a store that is away with settlements still to write', async (test) => {
  const { provider, post, outage, server, memory } = await start(test);
  const { release, ...paused } = pause();
  provider.script(...Array(20).fill(paused));
  const asking = Promise.all(Array.from({ length: 20 }, () => post().then((reply) => reply.text())));
  await arrived(provider, 20);
  outage.on = true;
  release();
  await asking;
  const before = outage.failures;
  const closed = server.close();
  await eventually(() => expect(outage.failures).to.be.above(before + 40));
  outage.on = false;
  await closed;
  expect(await memory.get('plan', 'p')).to.nested.include({ held: '0.00', 'counters.spent': '0.0021' });
});

it('gives up on those settlements when the grace period is over, and says so', async (test) => {
  const { provider, post, outage, server, log } = await start(test, {}, { grace_seconds: 0.1 });
  const { release, ...paused } = pause();
  provider.script(paused);
  const asking = post();
  await arrived(provider, 1);
  outage.on = true;
  release();
  await (await asking).text();
  await server.close();
  expect(String(log.read())).to.include('will be charged their holds');
});

it('closes although a connection has never sent a request', async (test) => {
  const { server } = await start(test);
  const socket = connect(Number(new URL(server.url).port), '127.0.0.1').on('error', () => undefined);
  await once(socket, 'connect');
  await Promise.all([new Promise((resolve) => socket.resume().on('close', resolve)), server.close()]);
  expect(socket.destroyed).to.equal(true);
});

it('asks a client not to repeat a call whose unreadable reply was charged, and logs how long it took', async (test) => {
  const { provider, post, log } = await start(test);
  provider.script({ raw: '<html>' });
  expect((await post()).headers.get('x-should-retry')).to.equal('false');
  const [line] = await once(log, 'data');
  expect(JSON.parse(String(line)).seconds).to.not.equal(0);
});

it("leaves no listener on a signal that the library's calls share", async (test) => {
  const { holdpoint, server } = await start(test);
  const { signal } = new AbortController();
  for (const stream of [false, true]) {
    const body = JSON.stringify({ model: 'atlas', messages: [], stream });
    await (
      await holdpoint.fetch()(`${server.url}/v1/chat/completions`, { method: 'POST', body, signal })
    ).text();
  }
  expect(getEventListeners(signal, 'abort')).to.deep.equal([]);
});

it('shows an operator the very text of arguments that have a key twice', async (test) => {
  const { provider, post, holdpoint } = await start(test);
  const text = '{"order":{"amount":9999,"amount":5}}';
  provider.script({ tools: [{ name: 'refund', arguments: text }] });
  const granted = await holdpoint.approvals.grant((await (await post()).json()).error.approval_id);
  expect(granted.value.arguments).to.equal(text);
});
