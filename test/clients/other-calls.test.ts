import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { createOpenAI } from '@ai-sdk/openai';
import {
  embedMany,
  experimental_transcribe,
  generateImage,
  generateText,
  jsonSchema,
  stepCountIs,
  streamText,
  tool,
} from 'ai';
import { toFile } from 'openai';
import { AI_MODELS } from './callers/ai.js';
import { anthropic } from './callers/anthropic.js';
import { PARAMETERS, PROMPT } from './callers/caller.js';
import { failureOf } from './callers/index.js';
import { openai, readOpenaiError } from './callers/openai.js';
import { DOORS, enter, PLAN } from './doors.js';

const messages = [{ role: 'user' as const, content: PROMPT }];
const VECTORS = [
  [0, 0.5, -0.25],
  [1, 0.5, -0.25],
];

/** A WAV file of silence: 8 kHz, 16 bits, one channel. */
function silence(seconds: number): Buffer {
  const wav = Buffer.alloc(44 + seconds * 16_000);
  wav.write('RIFF....WAVEfmt ....................data');
  const fields = {
    4: wav.length - 8,
    16: 16,
    20: 0x1_0001,
    24: 8000,
    28: 16_000,
    32: 0x10_0002,
    40: wav.length - 44,
  };
  for (const [offset, value] of Object.entries(fields)) wav.writeUInt32LE(value, Number(offset));
  return wav;
}

for (const door of DOORS) {
  describe(`through ${door.name}`, { timeout: 120_000 }, () => {
    it('openai embeds, in base64 and in floats', async (test) => {
      const { provider, connection, money } = await enter(test, door);
      provider.always({ usage: { input: 2000, output: 0 } });
      for (const encoding_format of [undefined, 'float'] as const) {
        const { data } = await openai(connection).embeddings.create({
          model: 'indexer',
          input: ['a', 'b'],
          encoding_format,
        });
        assert.deepEqual(
          data.map(({ embedding }) => embedding),
          VECTORS,
        );
      }
      assert.deepEqual(
        provider.requests.map(({ body }) => body.encoding_format),
        ['base64', 'float'],
      );
      assert.deepEqual(await money(), { spent: 0.0004, held: 0 });
    });

    it('openai pays for each image, and is refused past the cap', async (test) => {
      const { provider, connection, money } = await enter(test, door, { call_caps: { image: 4 } });
      const paint = (n: number) =>
        openai(connection).images.generate({ model: 'painter', prompt: 'A cat', n });
      assert.equal((await paint(3)).data?.length, 3);
      assert.equal((await failureOf({ read: readOpenaiError }, paint(2))).code, 'call_cap');
      assert.equal(provider.requests.length, 1);
      assert.deepEqual(await money(), { spent: 0.12, held: 0 });
    });

    it('openai transcribes a file, and pays by the second', async (test) => {
      const { provider, connection, money } = await enter(test, door);
      provider.script({ text: 'Nothing was said.', usage: { input: 3, output: 0 } });
      const file = await toFile(silence(3), 'note.wav');
      const { text } = await openai(connection).audio.transcriptions.create({
        model: 'scribe',
        file,
        language: 'en',
      });
      assert.equal(text, 'Nothing was said.');
      assert.deepEqual(provider.requests[0].body, { model: 'scribe-1', language: 'en' });
      assert.ok(provider.requests[0].text.includes(silence(3).toString()));
      assert.deepEqual(await money(), { spent: 0.03, held: 0 });
    });

    it('ai embeds, paints and transcribes', async (test) => {
      const { provider, connection, money } = await enter(test, door);
      provider.script(
        { usage: { input: 2000, output: 0 } },
        {},
        { text: 'Hush.', usage: { input: 3, output: 0 } },
      );
      const models = createOpenAI(connection);
      const { embeddings } = await embedMany({ model: models.embedding('indexer'), values: ['a', 'b'] });
      const { images } = await generateImage({ model: models.image('painter'), prompt: 'A cat' });
      const { text } = await experimental_transcribe({
        model: models.transcription('scribe'),
        audio: silence(3),
      });
      assert.deepEqual([embeddings, images.length, text], [VECTORS, 1, 'Hush.']);
      assert.deepEqual(await money(), { spent: 0.0702, held: 0 });
    });

    it('both official clients list the models', async (test) => {
      const { connection } = await enter(test, door);
      for (const [client, name] of [
        [openai, 'openai-large'],
        [anthropic, 'anthropic-large'],
      ] as const) {
        const names = [];
        for await (const { id } of client(connection).models.list()) names.push(id);
        assert.ok(names.includes(name), names.join());
      }
    });

    it('openai reads the model and the cost from the headers', async (test) => {
      const { connection } = await enter(test, door);
      const { response } = await openai(connection)
        .chat.completions.create({ model: 'tier:openai', messages })
        .withResponse();
      assert.equal(response.headers.get('x-holdpoint-model'), 'openai-small');
      assert.equal(response.headers.get('x-holdpoint-cost'), '0.000105');
    });

    it('openai streams two choices with no usage chunk, and still pays the true cost', async (test) => {
      const { connection, money } = await enter(test, door);
      const texts = ['', ''];
      const body = { model: 'openai-large', messages, n: 2, stream: true as const };
      for await (const { choices, usage } of await openai(connection).chat.completions.create(body)) {
        assert.ok(!usage);
        texts[choices[0].index] += choices[0].delta.content ?? '';
      }
      assert.deepEqual(texts, ['A scripted reply.', 'A scripted reply.']);
      assert.deepEqual(await money(), { spent: 0.000105, held: 0 });
    });

    it('openai opens a child plan with headers, and the parent pays too', async (test) => {
      const { connection, holdpoint, money } = await enter(test, door);
      const ask = (headers = {}) =>
        openai(connection).responses.create({ model: 'openai-large', input: PROMPT }, { headers });
      await ask();
      await ask({ 'x-holdpoint-plan': 'errand', 'x-holdpoint-parent-plan': PLAN });
      assert.equal((await holdpoint.plans.show('errand')).value.spent, '0.000105');
      assert.deepEqual(await money(), { spent: 0.00021, held: 0 });
    });

    it("anthropic's version and beta headers reach the provider", async (test) => {
      const { provider, connection } = await enter(test, door);
      const betas = ['some-feature-2026-01-01'];
      const version = { headers: { 'anthropic-version': '2023-01-01' } };
      await anthropic(connection).beta.messages.create(
        {
          model: 'anthropic-large',
          messages,
          max_tokens: 10,
          betas,
        },
        version,
      );
      const [{ headers }] = provider.requests;
      assert.deepEqual([headers['anthropic-version'], headers['anthropic-beta']], ['2023-01-01', betas[0]]);
    });

    for (const { name, api, modelOf } of AI_MODELS) {
      it(`ai's own tool loop with ${name} is stopped at max_repeats`, async (test) => {
        const { provider, connection } = await enter(test, door, { max_repeats: 2 });
        provider.always({ tools: [{ name: 'find_order', arguments: { number: 7 } }] });
        let runs = 0;
        const loop = generateText({
          model: modelOf(connection, `${api}-large`),
          prompt: PROMPT,
          maxOutputTokens: 100,
          tools: {
            find_order: tool({ inputSchema: jsonSchema(PARAMETERS), execute: async () => `Miss ${++runs}` }),
          },
          stopWhen: stepCountIs(10),
        });
        await assert.rejects(loop, {
          name: 'AI_APICallError',
          statusCode: 403,
          responseBody: /repeat_limit/,
        });
        assert.deepEqual([runs, provider.requests.length], [2, 3]);
      });

      // When an error comes before any output, this client guesses a status from it, and retries a 5xx.
      it(`ai with ${name} does not retry a stream whose only tool call was refused`, async (test) => {
        const { provider, connection } = await enter(test, door, { max_tool_calls: 0 });
        provider.always({ tools: [{ name: 'find_order', arguments: { number: 7 } }] });
        const { fullStream } = streamText({
          model: modelOf(connection, `${api}-large`),
          prompt: PROMPT,
          maxOutputTokens: 100,
          tools: { find_order: tool({ inputSchema: jsonSchema(PARAMETERS) }) },
          onError: () => undefined,
        });
        const parts = [];
        for await (const { type } of fullStream) parts.push(type);
        assert.deepEqual(
          parts.filter((type) => type === 'error' || type.startsWith('tool')),
          ['error'],
        );
        assert.equal(provider.requests.length, 1);
      });
    }
  });
}
