import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { it } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { expect } from 'chai';
import { createParser } from 'eventsource-parser';
import fc from 'fast-check';
import { requestFor } from './support/requests.js';
import { newSite } from './support/site.js';

const named = (data) => ({ event: data.type, data: JSON.stringify(data) });
const unnamed = (data) => ({ event: undefined, data: JSON.stringify(data) });

/** Each stream spells out `words`, calls a tool with them, and reports 100 tokens out. */
const STREAMS = {
  chat: (words: string[]) => [
    ...words.map((content) => unnamed({ choices: [{ index: 0, delta: { content } }] })),
    ...[{ name: 'note', arguments: '{"words":' }, { arguments: `${JSON.stringify(words)}}` }].map((part) =>
      unnamed({ choices: [{ index: 0, delta: { tool_calls: [{ index: 0, function: part }] } }] }),
    ),
    unnamed({ choices: [{ index: 0, delta: {}, finish_reason: 'tool_calls' }] }),
    unnamed({ choices: [], usage: { prompt_tokens: 5, completion_tokens: 100 } }),
    { event: undefined, data: '[DONE]' },
  ],
  responses(words: string[]) {
    const item = { type: 'function_call', call_id: 'a', name: 'note', arguments: JSON.stringify({ words }) };
    const usage = { input_tokens: 5, output_tokens: 100 };
    return [
      ...words.map((delta) => ({ type: 'response.output_text.delta', output_index: 0, delta })),
      { type: 'response.output_item.added', output_index: 1, item: { ...item, arguments: '' } },
      { type: 'response.output_item.done', output_index: 1, item },
      { type: 'response.completed', response: { output: [item], usage } },
    ].map(named);
  },
  messages: (words: string[]) =>
    [
      { type: 'message_start', message: { usage: { input_tokens: 5, output_tokens: 1 } } },
      ...words.map((text) => ({
        type: 'content_block_delta',
        index: 0,
        delta: { type: 'text_delta', text },
      })),
      { type: 'content_block_start', index: 1, content_block: { type: 'tool_use', name: 'note', input: {} } },
      {
        type: 'content_block_delta',
        index: 1,
        delta: { type: 'input_json_delta', partial_json: JSON.stringify({ words }) },
      },
      { type: 'content_block_stop', index: 1 },
      { type: 'message_delta', delta: { stop_reason: 'tool_use' }, usage: { output_tokens: 100 } },
      { type: 'message_stop' },
    ].map(named),
};

function parsed(text: string): object[] {
  const events: object[] = [];
  createParser({ onEvent: ({ event, data }) => events.push({ event, data }) }).feed(text);
  return events;
}

function splitAt(bytes: Buffer, places: number[]): Buffer[] {
  const cuts = [...new Set([0, ...places.map((place) => place % bytes.length)])].sort((a, b) => a - b);
  return cuts.map((cut, index) => bytes.subarray(cut, cuts[index + 1]));
}

const word = fc.string({
  unit: fc.constantFrom('é', '世', '🎉', '\u2028', '\ufeff', '\n\n', '"', 'data: [DONE]'),
  minLength: 1,
});

const cases = fc.record({
  api: fc.constantFrom('chat', 'responses', 'messages'),
  words: fc.array(word, { minLength: 1, maxLength: 8 }),
  newline: fc.constantFrom('\n', '\r\n'),
  places: fc.array(fc.nat(), { minLength: 10, maxLength: 40 }),
  toolRules: fc.boolean(),
});

it('passes a stream intact, and reads its usage, wherever it is split', async (test) => {
  let packets: Buffer[];
  const provider = createServer({ noDelay: true }, async (incoming, response) => {
    incoming.resume();
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const packet of packets) await setTimeout(1, response.write(packet));
    response.end();
  });
  await once(provider.listen(0, '127.0.0.1'), 'listening');
  test.after(() => provider.close().closeAllConnections());
  const base_url = `http://127.0.0.1:${(provider.address() as AddressInfo).port}/v1`;
  const providers = { main: { api: 'openai', base_url }, claude: { api: 'anthropic', base_url } };
  const { serve, engine, plan } = await newSite(test, { more: { providers } });
  const server = await serve();
  let plans = 0;

  const arrivesIntact = fc.asyncProperty(cases, async ({ api, words, newline, places, toolRules }) => {
    const id = `plan-${++plans}`;
    await engine.plans.load(id, { guardrails: toolRules ? { required_confirmations: ['refund'] } : {} });
    const events = STREAMS[api](words);
    const lines = events.flatMap(({ event, data }) => [
      ...(event ? [`event: ${event}`] : []),
      `data: ${data}`,
      '',
    ]);
    packets = splitAt(Buffer.from(lines.join(newline) + newline), places);

    const fields = { stream: true, ...(api === 'chat' && { stream_options: { include_usage: true } }) };
    const sent = requestFor(api, api === 'messages' ? 'sonata' : 'atlas', fields);
    const { text } = await server.call(sent, { 'x-holdpoint-plan': id }).ended;

    expect(parsed(text)).to.deep.equal(events);
    expect(await plan(id)).to.include({ spent: '0.01', held: '0.00', tool_calls: 1 });
  });
  await fc.assert(arrivesIntact, { seed: 20260302, numRuns: 100, endOnFailure: true });
});
