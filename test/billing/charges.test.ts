import { createServer } from 'node:net';
import { once } from 'node:events';
import { describe, it } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { expect } from 'chai';
import { chargeFor } from '../../src/core/calls/settle.js';
import { pricing } from '../../src/modules/pricing/pricing.js';
import { succeeded } from '../../src/testing/expect.js';
import {
  CHAT,
  IMAGES,
  MESSAGES,
  RESPONSES,
  startGateway,
  stream,
  TRANSCRIPTIONS,
  whole,
} from './exchange.js';
import { chat, counts, HELLO, message, model, response, responseStream, tokens } from './replies.js';

const text = { choices: [{ delta: { content: 'Hi' } }] };
const stop = { delta: {}, finish_reason: 'stop' };
const error = { error: { code: 502, message: 'The model is down.' } };
const attempt = (type, name, input, output) => counts(input, output, { type, model: name });
const handOver = (category) => ({
  content: [{ type: 'fallback', from: { model: 'm' }, trigger: { category } }],
});
const declined = (output) =>
  counts(1000, 100, {
    iterations: [attempt('message', 'm', 1000, output), attempt('fallback_message', 'dear', 1000, 100)],
  });
const FALLBACKS = { fallbacks: [{ model: 'dear' }] };
const PRIORITY = { service_tiers: { priority: { input: 4, output: 20 }, flex: { input: 1, output: 5 } } };
const SOUND = { file: new Blob([new Uint8Array(7500)]) };
const search = (type) => ({ type: 'web_search_call', action: { type } });

// Each row: the route, what the price adds to $2 and $10, what the request adds, the reply, and the charge. "dear" costs $10 and $50.
// prettier-ignore
const CHARGES = {
  'reasoning outside the completion, inside the total': [CHAT, {}, {}, chat(tokens(10, 5, { total_tokens: 3015, completion_tokens_details: { reasoning_tokens: 3000 } })), '0.03007'],
  'thinking that only the total shows': [CHAT, {}, {}, chat(tokens(10, 5, { total_tokens: 1015 })), '0.01007'],
  'reasoning inside the completion, once': [CHAT, {}, {}, chat(tokens(10, 500, { total_tokens: 510, completion_tokens_details: { reasoning_tokens: 400 } })), '0.00502'],
  'reasoning at a rate of its own': [CHAT, { reasoning: 20 }, {}, chat(tokens(0, 500, { completion_tokens_details: { reasoning_tokens: 400 } })), '0.009'],
  "Perplexity's citations, reasoning and searches": [CHAT, { per_search: 0.005 }, {}, chat(tokens(0, 100, { total_tokens: 100, citation_tokens: 1000, reasoning_tokens: 50, num_search_queries: 2 })), '0.0135'],
  "Moonshot's cached tokens": [CHAT, {}, {}, chat(tokens(1000, 0, { cached_tokens: 1000 })), '0.0005'],
  "Mistral's cached tokens": [CHAT, {}, {}, chat(tokens(1000, 0, { num_cached_tokens: 1000 })), '0.0005'],
  "Alibaba's cache write": [CHAT, { cache_write: 2.5 }, {}, chat(tokens(1000, 0, { prompt_tokens_details: { cache_creation_input_tokens: 1000 } })), '0.0025'],
  'tokens reported as both read and written': [CHAT, {}, {}, chat(tokens(2010, 100, { prompt_tokens_details: { cached_tokens: 2000, cache_write_tokens: 2000 } })), '0.00202'],
  "Groq's usage in a stream": [CHAT, {}, { stream: true }, stream(text, { choices: [stop], x_groq: { usage: tokens(100, 10) } }, '[DONE]'), '0.0003'],
  "Moonshot's usage in a stream": [CHAT, {}, { stream: true }, stream(text, { choices: [{ ...stop, usage: tokens(100, 10) }] }, '[DONE]'), '0.0003'],
  'usage on an error chunk': [CHAT, {}, { stream: true }, stream(text, { ...error, usage: tokens(100, 10) }), '0.0003'],
  "OpenRouter's higher cost, with its search plugin": [CHAT, {}, { plugins: [{ id: 'web' }] }, chat(tokens(100, 10, { cost: 0.0203 })), '0.0203'],
  'our cost, where the stated one is lower': [CHAT, {}, {}, chat(tokens(100, 10, { cost: 0.0001 })), '0.0003'],
  "OpenRouter's fee and the vendor's bill": [CHAT, {}, {}, chat(tokens(100, 10, { cost: 0.001, is_byok: true, cost_details: { upstream_inference_cost: 0.02 } })), '0.021'],
  "xAI's cost in ticks": [RESPONSES, {}, {}, response(counts(100, 10, { cost_in_usd_ticks: 53_000_000 })), '0.0053'],
  'the priority tier': [CHAT, PRIORITY, { service_tier: 'priority' }, chat(tokens(100, 10), { service_tier: 'priority' }), '0.0006'],
  'the tier that was asked for, where the reply names none': [CHAT, PRIORITY, { service_tier: 'priority' }, chat(tokens(100, 10)), '0.0006'],
  'the standard tier, where priority was not granted': [CHAT, PRIORITY, { service_tier: 'priority' }, chat(tokens(100, 10), { service_tier: 'default' }), '0.0003'],
  'the flex tier in a stream': [CHAT, PRIORITY, { stream: true }, stream({ ...text, service_tier: 'flex' }, { choices: [stop], usage: tokens(100, 10) }), '0.00015'],
  "a tier's cache read, in proportion": [CHAT, PRIORITY, {}, chat(tokens(1000, 0, { cached_tokens: 1000 }), { service_tier: 'priority' }), '0.001'],
  "a tier's long request, in proportion": [CHAT, { ...PRIORITY, tiers: [{ above_tokens: 100, input: 3, output: 15 }] }, {}, chat(tokens(1000, 100), { service_tier: 'priority' }), '0.009'],
  'fast mode in a region': [MESSAGES, { speeds: { fast: 6 }, regions: { us: 1.1 } }, { speed: 'fast', inference_geo: 'us' }, message(counts(100, 10, { speed: 'fast', inference_geo: 'us' })), '0.00198'],
  'sound in and out': [CHAT, { input_audio: 40, output_audio: 80 }, { modalities: ['text', 'audio'] }, chat(tokens(200, 20, { prompt_tokens_details: { audio_tokens: 100 }, completion_tokens_details: { audio_tokens: 10 } })), '0.0051'],
  'an image in a chat reply, by its tokens alone': [CHAT, { output_image: 30, per_image: 0.039 }, {}, chat(tokens(0, 1300, { completion_tokens_details: { image_tokens: 1290 } }), {}, { images: [{}] }), '0.0388'],
  'a fee for the request': [CHAT, { per_request: 0.005 }, {}, chat(tokens(100, 10)), '0.0053'],
  'an ordered search, by its size': [CHAT, { per_search: 0.03, search_sizes: { high: 0.05 } }, { web_search_options: { search_context_size: 'high' } }, chat(tokens(100, 10)), '0.0503'],
  'searches, but not the pages opened': [RESPONSES, { per_search: 0.01 }, { tools: [{ type: 'web_search' }] }, response(counts(100, 10), [search('search'), search('open_page'), search('search')]), '0.0203'],
  'no fee for a search tool that was not used': [RESPONSES, { per_search: 0.01 }, { tools: [{ type: 'web_search' }] }, response(counts(100, 10)), '0.0003'],
  "Anthropic's searches": [MESSAGES, { per_search: 0.01 }, {}, message(counts(100, 10, { server_tool_use: { web_search_requests: 3 } })), '0.0303'],
  'a one-hour cache write, at twice the input rate that applies': [MESSAGES, { cache_write: 2.5, tiers: [{ above_tokens: 100, input: 3 }] }, {}, message(counts(0, 0, { cache_creation_input_tokens: 1000, cache_creation: { ephemeral_1h_input_tokens: 1000 } })), '0.006'],
  'a compaction': [MESSAGES, {}, {}, message(counts(100, 10, { iterations: [attempt('compaction', undefined, 150_000, 1000), attempt('message', undefined, 100, 10)] })), '0.3103'],
  'an advisor, at its own price': [MESSAGES, {}, { tools: [{ type: 'advisor_20260301', model: 'dear' }] }, message(counts(100, 10, { iterations: [attempt('message', undefined, 100, 10), attempt('advisor_message', 'dear', 3000, 2000)] })), '0.1303'],
  'the model of a list that answered': [CHAT, {}, { models: ['dear'] }, chat(tokens(100, 10), { model: 'dear-2026-01-01' }), '0.0015'],
  'the first model of a list, where it answered': [CHAT, {}, { models: ['dear'] }, chat(tokens(100, 10), { model: 'm' }), '0.0003'],
  'a fallback, and the attempt that declined half way': [MESSAGES, {}, FALLBACKS, message(declined(50), handOver('cyber')), '0.0175'],
  'a fallback, and a refusal that is billed': [MESSAGES, {}, FALLBACKS, message(declined(0), handOver('bio')), '0.017'],
  'a fallback alone, after a refusal that is not billed': [MESSAGES, {}, FALLBACKS, message(declined(0), handOver('cyber')), '0.015'],
  'nothing for a refusal that is not billed': [MESSAGES, {}, {}, message(counts(1000, 0), { content: [], stop_reason: 'refusal', stop_details: { category: 'cyber' } }), '0.00'],
  'nothing for a turn in which the model did not run': [MESSAGES, {}, { stream: true }, stream({ type: 'message_start', message: { content: [], stop_reason: 'tool_use', usage: counts(0, 0) } }, { type: 'message_stop' }), '0.00'],
  'an image by its quality and size': [IMAGES, { per_image: 0.04, images: { 'hd/1024x1792': 0.12 } }, { quality: 'hd', size: '1024x1792' }, whole({ data: [{}] }), '0.12'],
  'an image by its tokens': [IMAGES, { output_image: 40 }, {}, whole({ data: [{}], usage: counts(10, 4000) }), '0.16002'],
  'two streamed images by their tokens': [IMAGES, { output_image: 40 }, { n: 2, stream: true }, stream(...[1000, 2000].map((output) => ({ type: 'image_generation.completed', usage: counts(10, output) }))), '0.12004'],
  'an image at its one price, whatever its tokens': [IMAGES, { per_image: 0.04 }, {}, whole({ data: [{}], usage: counts(10, 4000) }), '0.04'],
  'a transcription by its tokens': [TRANSCRIPTIONS, { input_audio: 6 }, SOUND, whole({ text: 'Hi', usage: counts(110, 10, { input_token_details: { audio_tokens: 100 } }) }), '0.00072'],
  "a transcription by Mistral's seconds alone": [TRANSCRIPTIONS, { per_audio_minute: 0.006 }, SOUND, whole({ text: 'Hi', usage: tokens(4, 50, { prompt_audio_seconds: 10, total_tokens: 429 }) }), '0.001'],
};

function policyFor(route, price = {}, more = {}) {
  const provider = route === MESSAGES ? 'claude' : 'open';
  const models = { m: model(provider, price), dear: model(provider, { input: 10, output: 50 }) };
  return { models, guardrails: { max_cost: 10 }, ...more };
}

describe('the gateway charges', () => {
  for (const [name, [route, price, fields, reply, charge]] of Object.entries(CHARGES))
    it(name, async (test) => {
      const { exchange } = await startGateway(test, policyFor(route, price));
      const result = await exchange(route, { ...HELLO, ...fields }, reply);
      expect(result, result.text).to.include({ status: 200, charge, estimated: false });
    });
});

it("records the model that answered, the provider's cost and our own", async (test) => {
  const { exchange } = await startGateway(test, policyFor(CHAT));
  const reply = chat(tokens(100, 10, { cost: 0.02 }), { model: 'dear' });
  const { settlement } = await exchange(CHAT, { ...HELLO, models: ['dear'] }, reply);
  expect(settlement).to.include({ model: 'dear', cost: '0.02', priced_cost: '0.0015' });
  expect(settlement.usage.provider_cost).to.equal('0.02');
});

it('marks a charge as estimated when a part of it has no price', async (test) => {
  const { exchange } = await startGateway(test, policyFor(RESPONSES));
  for (const reply of [
    response(counts(100, 10), [search('search')]),
    response(counts(100, 10), [], { service_tier: 'constructor' }),
    response(counts(100, 10), [{ type: 'image_generation_call' }]),
  ])
    expect(await exchange(RESPONSES, {}, reply)).to.include({ charge: '0.0003', estimated: true });
});

it('charges the hold for an image whose tokens and quality are both unknown', async (test) => {
  const price = { output_image: 40, images: { 'standard/1024x1024': 0.009 } };
  const { exchange } = await startGateway(test, policyFor(IMAGES, price));
  const { charge, held, estimated } = await exchange(IMAGES, {}, whole({ data: [{}] }));
  expect([charge, estimated]).to.deep.equal([held, true]);
});

it('assumes the dearest model of a list when the reply names none of them', async (test) => {
  const { exchange } = await startGateway(test, policyFor(CHAT));
  const result = await exchange(
    CHAT,
    { ...HELLO, models: ['dear'] },
    chat(tokens(100, 10), { model: 'other' }),
  );
  expect(result).to.include({ charge: '0.0015', estimated: true });
});

it('prices options and further models again in a replay', async (test) => {
  const { exchange, holdpoint, document } = await startGateway(test, policyFor(CHAT));
  await exchange(
    CHAT,
    { ...HELLO, models: ['dear'] },
    chat(tokens(100, 10), { model: 'dear', service_tier: 'flex' }),
  );
  const dear = model('open', { input: 10, output: 50, service_tiers: { flex: { input: 5, output: 25 } } });
  const changed = { ...document, models: { ...document.models, dear } };
  holdpoint.reloadPolicy({ document: changed });
  expect(await holdpoint.replay()).to.include({ cost_before: '0.0015', cost_after: '0.00075' });
});

it('asks consent for each guarded model that a request names, once for the plan and in a replay', async (test) => {
  const policy = policyFor(CHAT, {}, { guards: { cost: { output_above: 20 } } });
  policy.models.dearer = model('open', { output: 60 });
  const { exchange, holdpoint } = await startGateway(test, policy);
  const ask = () => exchange(CHAT, { ...HELLO, models: ['dear', 'dearer', 'dear'], plan: 'run' });
  expect((await ask()).code).to.equal('consent_required');
  const pending = [];
  for await (const approval of holdpoint.approvals.list({ status: 'pending' })) pending.push(approval);
  expect(pending.map((approval) => approval.arguments.model)).to.have.members(['dear', 'dearer']);
  succeeded(await holdpoint.approvals.grant(pending[0].id));
  expect((await ask()).code).to.equal('consent_required');
  succeeded(await holdpoint.approvals.grant(pending[1].id));
  expect([(await ask()).status, (await ask()).status]).to.deep.equal([200, 200]);
  expect((await holdpoint.replay()).changes).to.deep.equal([]);
});

it('settles a hold that has only the fields of store format 1', () => {
  const hold = {
    amount: '1.00',
    kind: 'chat',
    units: 1,
    model: 'm',
    price: '{"input":"2.00","output":"10.00"}',
  };
  const usage = { ...counts(100, 10), model: 'm-2026', service_tier: 'standard' };
  expect(chargeFor({ pricing }, hold, { usage })).to.deep.equal({ cost: '0.0003', estimated: false });
});

describe('a failure before any work costs nothing, and the fallback answers', () => {
  const routing = { tiers: { default: { model: 'm', fallbacks: ['dear'] } } };
  const quota = [
    { type: 'response.created', response: {} },
    { type: 'error', ...error },
    { type: 'response.failed' },
  ];
  const failures = {
    'an error inside a 200': [CHAT, whole(error), chat(tokens(100, 10))],
    'a 408': [CHAT, whole(error, 408), chat(tokens(100, 10))],
    "an error as a chat stream's first event": [
      CHAT,
      { ...stream(error), packetBytes: 7 },
      chat(tokens(100, 10)),
    ],
    'an error after a response was announced': [RESPONSES, stream(...quota), response(counts(100, 10))],
    'an overload after a ping': [
      MESSAGES,
      stream({ type: 'ping' }, { type: 'error', ...error }),
      message(counts(100, 10)),
    ],
  };
  for (const [name, [route, failure, answer]] of Object.entries(failures))
    it(name, async (test) => {
      const { exchange } = await startGateway(test, policyFor(route, {}, { routing }));
      const result = await exchange(route, { ...HELLO, model: 'auto' }, failure, answer);
      expect(result.received.map((body) => body.model)).to.deep.equal(['m', 'dear']);
      expect(result).to.include({ status: 200, charge: '0.0015' });
      const unanswered = await exchange(route, { ...HELLO, model: 'auto' }, failure, failure);
      expect(unanswered.charge).to.equal('0.00');
      expect(unanswered.text).to.include('The model is down.');
    });

  it('an error that follows two seconds of keep-alives', async (test) => {
    const { exchange } = await startGateway(test, policyFor(CHAT, {}, { routing }));
    const failure = stream(error);
    const raw = ': PROCESSING\n\n'.repeat(20) + failure.raw;
    const late = { ...failure, raw, pause: { at: 'middle', until: setTimeout(2000) } };
    const result = await exchange(CHAT, { ...HELLO, model: 'auto' }, late, chat(tokens(100, 10)));
    expect(result.received.map((body) => body.model)).to.deep.equal(['m', 'dear']);
    expect(result).to.include({ status: 200, charge: '0.0015' });
  });

  const HANDSHAKE_FAILURE = Buffer.from([21, 3, 3, 0, 2, 2, 40]);
  const handshakes = {
    'a TLS handshake that is closed': (socket) => socket.end(),
    'a TLS handshake that is reset': (socket) => socket.resetAndDestroy(),
    'a TLS handshake that is refused': (socket) => socket.end(HANDSHAKE_FAILURE),
  };
  for (const [name, answer] of Object.entries(handshakes))
    it(name, async (test) => {
      const server = createServer((socket) =>
        socket.on('error', () => {}).once('data', () => answer(socket)),
      );
      await once(server.listen(0, '127.0.0.1'), 'listening');
      test.after(() => server.close());
      const settings = { base_url: `https://127.0.0.1:${server.address().port}/v1` };
      const { exchange } = await startGateway(test, policyFor(CHAT, {}, { settings }));
      expect(await exchange(CHAT, HELLO)).to.include({ code: 'provider_unavailable', charge: '0.00' });
    });
});

describe('a tool call that the client is not to run is not refused under a default of deny', () => {
  const shell = (type) => ({ type: 'shell_call', call_id: 'c', environment: { type }, action: {} });
  const blank = { name: '', arguments: '' };
  const calls = {
    'a blank function call': [CHAT, chat(tokens(1, 1), {}, { function_call: blank }), 200],
    'a blank function call in a stream': [
      CHAT,
      stream({ choices: [{ ...stop, delta: { function_call: blank } }] }),
      200,
    ],
    "a shell in the provider's container": [
      RESPONSES,
      response(counts(1, 1), [shell('container_reference')]),
      200,
    ],
    'the same in a stream': [RESPONSES, responseStream(counts(1, 1), [shell('container_reference')]), 200],
    "the provider's own tool search": [
      RESPONSES,
      response(counts(1, 1), [{ type: 'tool_search_call', call_id: null, execution: 'server' }]),
      200,
    ],
    "xAI's search of X": [
      RESPONSES,
      response(counts(1, 1), [{ type: 'custom_tool_call', call_id: 'xs_call_1', name: 'x' }]),
      200,
    ],
    'but a local shell is': [RESPONSES, response(counts(1, 1), [shell('local')]), 403],
    'and so is a call with arguments and no name': [
      CHAT,
      chat(tokens(1, 1), {}, { function_call: { arguments: '{"a":1}' } }),
      403,
    ],
  };
  for (const [name, [route, reply, status]] of Object.entries(calls))
    it(name, async (test) => {
      const { exchange } = await startGateway(test, policyFor(route, {}, { tools: { default: 'deny' } }));
      const result = await exchange(route, HELLO, reply);
      expect([result.status, result.text.includes('tool_denied')]).to.deep.equal([status, status === 403]);
    });
});
