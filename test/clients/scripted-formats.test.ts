import assert from 'node:assert/strict';
import { test } from 'node:test';
import { type ScriptedReply, startScriptedProvider } from '../../src/testing/scripted/provider.js';
import { type Sample, typeFaults } from './published-types.js';

const TOOLS = [
  { name: 'weather', arguments: { city: 'Zürich' } },
  { name: 'time', arguments: {} },
];
const SCRIPTS: ScriptedReply[] = [
  { text: 'Grüezi 👋', usage: { input: 100, output: 20, cached: 60 } },
  { tools: TOOLS },
  { text: 'Looking.', tools: TOOLS },
];

const stream = true;
const EXCHANGES: { path: string; request?: object; type: string }[] = [
  { path: 'chat/completions', request: { n: 2 }, type: 'OpenAI.ChatCompletion' },
  { path: 'chat/completions', request: { stream }, type: 'OpenAI.ChatCompletionChunk' },
  {
    path: 'chat/completions',
    request: { stream, n: 2, stream_options: { include_usage: true } },
    type: 'OpenAI.ChatCompletionChunk',
  },
  { path: 'responses', type: 'WireResponse' },
  { path: 'responses', request: { stream }, type: 'WireResponseEvent' },
  { path: 'messages', type: 'Anthropic.Message' },
  // The SDK drops pings before its types see them.
  { path: 'messages', request: { stream }, type: 'Anthropic.RawMessageStreamEvent | { type: "ping" }' },
  { path: 'embeddings', request: { input: ['a', 'b'] }, type: 'OpenAI.CreateEmbeddingResponse' },
  { path: 'images/generations', request: { n: 2 }, type: 'OpenAI.ImagesResponse' },
  { path: 'audio/transcriptions', type: 'OpenAI.Audio.Transcription' },
];
const ERRORS = [
  { path: 'chat/completions', type: '{ error: OpenAI.ErrorObject }' },
  { path: 'messages', type: 'Anthropic.ErrorResponse' },
];

/** The reply's JSON, or that of each of its events. */
async function ask(provider, path: string, reply: ScriptedReply, request: object = {}): Promise<unknown[]> {
  provider.script(reply);
  const body = JSON.stringify({ model: 'atlas', ...request });
  const text = await (await fetch(`${provider.url}/${path}`, { method: 'POST', body })).text();
  if (!('stream' in request)) return [JSON.parse(text)];
  return [...text.matchAll(/^data: (\{.*)$/gm)].map(([, json]) => JSON.parse(json));
}

const groups = new Map<string, Sample[]>();

async function collectSamples() {
  const provider = await startScriptedProvider();
  for (const { path, request, type } of EXCHANGES) {
    const values = [];
    for (const reply of SCRIPTS) values.push(...(await ask(provider, path, reply, request)));
    groups.set(
      `a reply to ${path} ${JSON.stringify(request ?? {})}`,
      values.map((value) => ({ type, value })),
    );
  }
  for (const { path, type } of ERRORS) {
    const values = [];
    for (const status of [400, 401, 429, 500, 529]) values.push(...(await ask(provider, path, { status })));
    groups.set(
      `an error from ${path}`,
      values.map((value) => ({ type, value })),
    );
  }
  await provider.close();
}

/** The first sample of `type` that has `text` in its JSON, with that text replaced. */
function spoiled(type: string, text: string, replacement: string): Sample {
  const sample = [...groups.values()]
    .flat()
    .find((one) => one.type.startsWith(type) && JSON.stringify(one.value).includes(text));
  assert.ok(sample, `No ${type} has ${text}`);
  return { type: sample.type, value: JSON.parse(JSON.stringify(sample.value).replace(text, replacement)) };
}

test('the scripted provider', async (t) => {
  await collectSamples();
  const mistakes = new Map([
    ['a missing field', spoiled('OpenAI.ChatCompletion', '"index":0,', '')],
    ['an invented field', spoiled('OpenAI.ChatCompletionChunk', '"cached_tokens"', '"reused_tokens"')],
    ['a number as text', spoiled('WireResponse', '"input_tokens":100', '"input_tokens":"100"')],
    ['an invented event', spoiled('WireResponseEvent', 'response.output_text.delta', 'response.words.delta')],
    ['a fault deep in an event', spoiled('WireResponseEvent', '"output_tokens":20', '"output_tokens":"20"')],
    ["the other API's stop reason", spoiled('Anthropic.Message', '"end_turn"', '"stop"')],
    ['a misnamed delta', spoiled('Anthropic.RawMessageStreamEvent', '"partial_json"', '"json"')],
  ]);

  const faults = typeFaults([...[...groups.values()].flat(), ...mistakes.values()]);

  for (const [name, samples] of groups) {
    await t.test(`${name} has the published shape`, () => {
      assert.ok(samples.length >= SCRIPTS.length);
      assert.deepEqual([...new Set(samples.flatMap((sample) => faults.get(sample) ?? []))], []);
    });
  }

  for (const [name, sample] of mistakes) {
    await t.test(`the check finds ${name}`, () => assert.ok(faults.has(sample)));
  }
});
