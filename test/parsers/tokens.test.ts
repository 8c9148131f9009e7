import assert from 'node:assert/strict';
import { it } from 'node:test';
import fc from 'fast-check';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { TextLength } from '../../src/gateway/tokens.js';
import { RUNS } from './inputs.js';

const word = fc.constantFrom(' the', ' ภาษาไทย', ' 世界', ' 🎉', ' <|endoftext|>', ' 12345', ' x');
const text = fc
  .tuple(fc.array(word, { maxLength: 6 }), fc.nat(300))
  .map(([words, times]) => words.join('').repeat(times));
const real = (texts: string[]) =>
  texts.reduce((sum, each) => sum + countTokens(each, { disallowedSpecial: new Set() }), 0);

it('counts as the tokenizer does, on either thread, whatever it has counted before', async () => {
  const property = fc.asyncProperty(
    fc.array(text, { maxLength: 5 }),
    fc.nat(5000),
    fc.boolean(),
    async (texts, limit, aside) => {
      for (const history of [texts.slice(0, -1), texts, texts.toReversed()]) {
        const length = new TextLength(history, 7);
        const count = (most: number) => (aside ? length.countAside(most) : length.count(most));
        const whole = real(history) + 7;
        const early = await count(limit);
        assert.ok(early === whole || (early > limit && early < whole), `${early} of ${whole}`);
        assert.ok(length.isCounted(limit));
        assert.equal(await count(Infinity), whole);
      }
    },
  );
  await fc.assert(property, { ...RUNS, numRuns: 60 });
});

it('does not take texts for the same letters cut differently', () => {
  const counts = [['information'], ['inf', 'orm', 'ation']].map((texts) =>
    new TextLength(texts, 0).count(100),
  );
  assert.deepEqual(counts, [1, 3]);
});
