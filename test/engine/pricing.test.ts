import { describe, it } from 'node:test';
import { calcPrice, extractUsage, findProvider } from '@pydantic/genai-prices';
import { expect } from 'chai';
import fc from 'fast-check';
import { costOf } from '../../src/modules/pricing/cost.js';
import { worstCase } from '../../src/modules/pricing/worst-case.js';
import { readUsage } from '../../src/gateway/apis/common/usage.js';
import { openHoldpoint } from '../../src/index.js';

fc.configureGlobal({ seed: 57, numRuns: 300 });

// The library does not know their ids, so no rate on our side of the comparison comes from it.
const sonnet = { input: 3, output: 15, cache_read: 0.3, cache_write: 3.75 };
const models = {
  'gpt-4o': { id: 'ours', price: { input: 2.5, output: 10, cache_read: 1.25 } },
  'claude-sonnet-4-5': {
    id: 'ours',
    price: {
      ...sonnet,
      tiers: [{ above_tokens: 200_000, input: 6, output: 22.5, cache_read: 0.6, cache_write: 7.5 }],
    },
  },
};
const holdpoint = openHoldpoint({ policy: { document: { models } }, store: 'memory' });
const tokens = fc.integer({ min: 0, max: 150_000 });

const formats = {
  'OpenAI chat': [
    'openai',
    'chat',
    'gpt-4o',
    (fresh, cached, other, output) => ({
      prompt_tokens: fresh + cached,
      prompt_tokens_details: { cached_tokens: cached },
      completion_tokens: output + other,
      completion_tokens_details: { reasoning_tokens: other },
    }),
  ],
  'OpenAI responses': [
    'openai',
    'responses',
    'gpt-4o',
    (fresh, cached, other, output) => ({
      input_tokens: fresh + cached,
      input_tokens_details: { cached_tokens: cached },
      output_tokens: output + other,
      output_tokens_details: { reasoning_tokens: other },
    }),
  ],
  'Anthropic messages': [
    'anthropic',
    'default',
    'claude-sonnet-4-5',
    (fresh, cached, other, output) => ({
      input_tokens: fresh,
      cache_read_input_tokens: cached,
      cache_creation_input_tokens: other,
      output_tokens: output,
    }),
  ],
};

describe('beside @pydantic/genai-prices, which reads and prices the same replies by itself', () => {
  for (const [name, [providerId, flavour, model, usageOf]] of Object.entries(formats)) {
    it(`agrees on ${name}`, () => {
      const agrees = fc.property(tokens, tokens, tokens, tokens, (...counts) => {
        const reply = { model, usage: usageOf(...counts) };
        const { usage } = extractUsage(findProvider({ providerId }), reply, flavour);
        const theirs = calcPrice(usage, model, { providerId, timestamp: new Date('2026-01-15') }).total_price;
        expect(Number(holdpoint.cost(model, reply).value)).to.be.closeTo(theirs, 1e-9);
      });
      fc.assert(agrees);
    });
  }
});

it('prices no usage above the worst case of its bound', () => {
  const rate = fc.bigInt({ min: 0n, max: 10n ** 21n });
  const optional = { cache_read: rate, cache_write: rate, cache_write_1h: rate };
  const tier = fc.record(
    { above_tokens: tokens, input: rate, output: rate, ...optional },
    { requiredKeys: ['above_tokens'] },
  );
  const tiers = fc
    .array(tier, { maxLength: 3 })
    .map((all) => all.sort((a, b) => a.above_tokens - b.above_tokens));
  const price = fc.record(
    { input: rate, output: rate, tiers, ...optional },
    { requiredKeys: ['input', 'output'] },
  );
  const bounded = fc.property(
    price,
    fc.array(tokens, { minLength: 6, maxLength: 6 }),
    (prices, [a, b, c, d, out, slack]) => {
      const model = { name: 'm', price: prices };
      const usage = {
        input_tokens: a,
        cache_read_tokens: b,
        cache_write_tokens: c,
        cache_write_1h_tokens: d,
        output_tokens: out,
      };
      const bound = {
        input_tokens: a + b + c + d + slack,
        output_tokens: out,
        images: 0,
        audio_seconds: 0,
        options: { one_hour_cache: d > 0 },
      };
      // Each of the four kinds of input rounds up by at most 10⁻¹⁸ dollars.
      return costOf(model, usage).value <= worstCase(model, bound).value + 4n;
    },
  );
  fc.assert(bounded);
});

it('reads any usage as counts that are not negative, or refuses it', () => {
  const count = fc.oneof(fc.integer(), fc.double(), fc.anything());
  const keys = {
    prompt_tokens: count,
    input_tokens: count,
    output_tokens: count,
    cache_read_input_tokens: count,
    seconds: count,
  };
  const usage = fc.record(
    { ...keys, prompt_tokens_details: fc.record({ cached_tokens: count }) },
    { requiredKeys: [] },
  );
  const sound = fc.property(fc.oneof(usage, fc.anything()), (reported) => {
    const read = readUsage(reported);
    return !read.ok || Object.values(read.value).every((value) => value >= 0 && Number.isFinite(value));
  });
  fc.assert(sound);
});
