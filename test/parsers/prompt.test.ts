import assert from 'node:assert/strict';
import { it } from 'node:test';
import fc from 'fast-check';
import { estimateRequest } from '../../src/gateway/apis/common/estimate.js';
import { readPrompt } from '../../src/gateway/apis/common/prompt.js';
import { awkwardText, RUNS } from './inputs.js';

const IMAGE = { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } };

const WRAPPERS = [
  (text: string) => text,
  (text: string) => [{ type: 'text', text }],
  (text: string) => [{ type: 'tool_result', content: [{ type: 'text', text }] }],
  (text: string) => [{ type: 'document', source: { type: 'text', data: text } }],
  (text: string) => [{ type: 'not_yet_invented', novel: { field: [text] } }],
];

it('finds every text and image however it is wrapped, and holds a token for each byte', () => {
  const turn = fc.record({
    text: awkwardText.map((text) => text.repeat(50)),
    wrap: fc.constantFrom(...WRAPPERS),
    image: fc.boolean(),
  });
  const property = fc.property(
    fc.array(turn),
    fc.constantFrom('messages', 'input', 'system'),
    (turns, key) => {
      const history = turns.flatMap(({ text, wrap, image }) => [
        { role: 'user', content: wrap(text) },
        ...(image ? [{ role: 'user', content: [IMAGE] }] : []),
      ]);
      const { texts, images } = readPrompt({ [key]: history });
      assert.deepEqual(texts.toSorted(), turns.map(({ text }) => text).sort());
      assert.equal(images, turns.filter(({ image }) => image).length);
      assert.ok(estimateRequest({ [key]: history }).input_tokens >= Buffer.byteLength(texts.join('')));
    },
  );
  fc.assert(property, RUNS);
});
