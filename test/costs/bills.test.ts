// The corners of pricing that features/costs leaves out. A plain call of 1,000 tokens in and 100 out costs $0.02.
import { it } from 'node:test';
import { expect } from 'chai';
import { settleHold } from '../../src/engine/calls/admit.js';
import { succeeded } from '../../src/testing/expect.js';
import { engineFor } from '../support/engine.js';

const rates = { input: 10, output: 100 };
const drawing = { input: 10, output_image: 100 };
const priority = { input: 20, output: 300 };
const courier = {
  ...rates,
  cache_read: 1,
  reasoning: 200,
  service_tiers: { priority: { ...priority, tiers: [{ above_tokens: 5000, input: 60 }] } },
};
const PRICES = {
  plain: rates,
  atlas: {
    ...rates,
    cache_read: 1,
    tiers: [{ above_tokens: 10_000, input: 20 }],
    service_tiers: { flex: { input: 5, output: 50 }, priority },
    speeds: { fast: 3 },
    regions: { eu: 1.5 },
  },
  hoarder: { ...rates, cache_write: 15 },
  courier,
  hauler: { ...courier, tiers: [{ above_tokens: 2000, input: 20 }] },
  thinker: { ...rates, reasoning: 200, input_image: 20 },
  talker: { ...rates, input_audio: 40, output_audio: 400 },
  seeker: { ...rates, per_request: 0.05, per_search: 0.1, always_searches: true },
  painter: drawing,
  sketcher: { ...rates, per_image: 0.04 },
  muralist: { ...drawing, output: 10 },
  gallery: { ...drawing, images: { 'hd/1024x1024': 0.9, '1024x1024': 0.7 } },
  chatty: { ...drawing, output: 10, per_image: 0.5 },
  typist: { input: 10, output: 10, per_audio_minute: 0.06 },
  hearer: { input_audio: 100, output: 10, per_audio_minute: 6 },
  listener: { input: 10, input_audio: 100, output: 10 },
};
const POLICY = {
  providers: { claude: { api: 'anthropic' } },
  models: {
    ...Object.fromEntries(Object.entries(PRICES).map(([name, price]) => [name, { price }])),
    cacher: { provider: 'claude', price: { ...rates, cache_write: 15, cache_write_1h: 30 } },
    lead: { provider: 'claude', id: 'm', context_tokens: 100_000, max_output_tokens: 8000, price: rates },
    sage: {
      provider: 'claude',
      id: 'm-large',
      context_tokens: 1500,
      max_output_tokens: 200,
      price: { input: 30, output: 300 },
    },
    wren: { provider: 'claude', id: 'small', context_tokens: 100_000, price: { input: 1, output: 10 } },
    mystery: { provider: 'claude' },
  },
};
const LIMITED = { ...POLICY, guardrails: { max_cost: 10 } };

const CHAT = { input_tokens: 1000, max_output_tokens: 100 };
const chat = (options = {}, more = {}) => ({ ...CHAT, options, ...more });
const reading = (input_tokens, service_tier) =>
  chat({ service_tier }, { input_tokens, max_output_tokens: 0 });
const picture = (options) => ({ images: 1, options: { image_tokens: 1000, ...options } });
const beside = (model, runs, more = {}) => ({ ...CHAT, further_models: [{ model, runs, ...more }] });
const tokens = (input_tokens, output_tokens, more = {}) => ({ input_tokens, output_tokens, ...more });
const pass = (input_tokens, model?) => ({ passes: [{ input_tokens, model }] });

const HELD = [
  ['plain', chat({ speed: 'standard' }), '0.02'],
  ['plain', chat({ predicted_tokens: 100 }), '0.03'],
  ['plain', chat({ compaction: true }), '0.8492'],
  ['plain', chat({ compaction: true }, { choices: 2 }), '0.8592'],
  ['plain', chat({ one_hour_cache: true }), '0.03'],
  ['hoarder', chat({ cache_control: false }), '0.025'],
  ['cacher', chat({}, { choices: 2 }), '0.05'],
  ['thinker', chat({}, { choices: 2 }), '0.06'],
  ['talker', chat({}, { choices: 2 }), '0.03'],
  ['seeker', chat({}, { choices: 2 }), '0.18'],
  ['talker', chat({ audio_input: true }), '0.05'],
  ['talker', chat({ files: true }), '0.05'],
  ['talker', chat({ audio_output: true }), '0.05'],
  // Long requests. A service tier's own price for them applies from its first token.
  ['atlas', reading(10_000, 'standard'), '0.10'],
  ['atlas', reading(10_001, 'standard'), '0.20002'],
  ['courier', reading(5000, 'priority'), '0.10'],
  ['courier', reading(5001, 'priority'), '0.30006'],
  ['hauler', reading(5001, 'priority'), '0.30006'],
  // Images and sound.
  ['painter', { images: 2 }, '2.20'],
  ['painter', { images: 2, options: { image_tokens: 1000, prompt_tokens: 1000 } }, '0.21'],
  ['sketcher', chat({ chat_images: 2 }), '0.10'],
  ['muralist', chat({ chat_images: 2 }), '0.02'],
  ['chatty', chat({ chat_images: 2 }), '1.02'],
  ['gallery', picture({ image_quality: 'hd' }), '0.10'],
  ['gallery', picture({ image_size: '1024x1024' }), '0.10'],
  ['gallery', picture({ image_quality: 'hd', image_size: '1024x1024' }), '0.90'],
  ['listener', { audio_seconds: 100 }, '0.36416'],
  ['listener', { audio_seconds: 99, options: { prompt_tokens: 1000 } }, '0.4608'],
  ['hearer', { audio_seconds: 10 }, '1.00'],
  // An advisor.
  [
    'lead',
    chat({ one_hour_cache: true }, beside('wren', 'advisor', { uses: 1, max_output_tokens: 100 })),
    '0.0332',
  ],
] as const;

for (const [model, request, held] of HELD) {
  it(`holds $${held} for ${model} with ${JSON.stringify(request)}`, async (test) => {
    const { holdpoint, plan } = engineFor(test, LIMITED);
    succeeded(await holdpoint.calls.admit({ plan: 'p', model, ...request }));
    expect((await plan('p')).held).to.equal(held);
  });
}

const FAST = chat({ speed: 'fast' });
const SOUND = { audio_seconds: 100 };

const EXACT = [
  ['atlas', CHAT, tokens(0, 0, { cache_read_tokens: 1000, service_tier: 'priority' }), '0.002'],
  ['atlas', CHAT, tokens(20_000, 0, { service_tier: 'priority' }), '0.80'],
  ['atlas', CHAT, tokens(9001, 0, { cache_write_tokens: 1000 }), '0.20002'],
  ['atlas', CHAT, tokens(9001, 0, { cache_write_1h_tokens: 1000 }), '0.22002'],
  ['plain', CHAT, tokens(0, 0, { cache_write_1h_tokens: 1000 }), '0.02'],
  ['plain', CHAT, tokens(1000, 100, { images: 0 }), '0.02'],
  ['thinker', CHAT, tokens(1000, 100, { input_image_tokens: 500, reasoning_tokens: 40 }), '0.029'],
  ['talker', CHAT, tokens(1000, 100, { input_audio_tokens: 500, output_audio_tokens: 50 }), '0.05'],
  ['seeker', CHAT, tokens(1000, 100), '0.17'],
  ['courier', CHAT, tokens(5000, 0, { cache_read_tokens: 1000, service_tier: 'priority' }), '0.306'],
  ['courier', CHAT, tokens(0, 100, { reasoning_tokens: 100, service_tier: 'priority' }), '0.06'],
  // A further pass has the rates of its call, unless another model made it.
  ['plain', CHAT, tokens(1000, 100, pass(3000)), '0.05'],
  ['atlas', CHAT, tokens(0, 0, { speed: 'fast', region: 'eu', ...pass(1000) }), '0.045'],
  ['atlas', CHAT, tokens(0, 0, { service_tier: 'flex', ...pass(1000) }), '0.005'],
  ['atlas', FAST, tokens(0, 0, pass(1000)), '0.03'],
  ['atlas', FAST, tokens(0, 0, pass(1000, 'atlas')), '0.03'],
  ['atlas', { ...FAST, ...beside('plain', 'advisor') }, tokens(0, 0, pass(1000, 'plain')), '0.01'],
  // Further models.
  ['lead', beside('wren', 'after'), tokens(1000, 100, { model: 'small' }), '0.002'],
  ['lead', beside('sage', 'advisor'), tokens(1000, 100, pass(1000, 'm-large')), '0.05'],
  ['lead', beside('sage', 'advisor'), tokens(1000, 100, { model: 'm-large' }), '0.02'],
  // The provider's own bill makes up for what has no price.
  ['lead', beside('sage', 'instead'), tokens(1000, 100, { provider_cost: '0.03' }), '0.03'],
  ['plain', CHAT, { audio_seconds: 60, provider_cost: '0.07' }, '0.07'],
  ['plain', CHAT, tokens(0, 100, { searches: 2, provider_cost: '0.00' }), '0.01'],
  ['plain', CHAT, { provider_cost: '0.04' }, '0.04'],
  // A search that may be free needs no price.
  ['plain', chat({ searches: 2, search_fee_optional: true }), tokens(1000, 100), '0.02'],
  // What is reported both as units and as tokens is paid for once.
  ['sketcher', CHAT, tokens(1000, 300, { images: 2, output_image_tokens: 200 }), '0.10'],
  ['muralist', CHAT, tokens(0, 300, { images: 2, output_image_tokens: 200 }), '0.021'],
  ['chatty', CHAT, tokens(0, 300, { images: 2, output_image_tokens: 200 }), '0.021'],
  ['chatty', CHAT, tokens(0, 300, { images: 2 }), '1.003'],
  ['chatty', CHAT, tokens(0, 300), '0.003'],
  ['painter', { images: 2 }, tokens(1000, 3000), '0.31'],
  ['listener', SOUND, tokens(1000, 100, { audio_seconds: 60 }), '0.101'],
  ['listener', SOUND, tokens(1000, 100, { input_audio_tokens: 500 }), '0.056'],
  ['typist', SOUND, tokens(1000, 100), '0.011'],
] as const;

const ESTIMATED = [
  // Usage that has no price is taken at the plain rates.
  ['plain', CHAT, tokens(1000, 0, { input_audio_tokens: 500 }), '0.01'],
  ['plain', CHAT, tokens(0, 100, { output_audio_tokens: 50 }), '0.01'],
  ['plain', CHAT, tokens(0, 100, { output_image_tokens: 50 }), '0.01'],
  ['plain', CHAT, tokens(0, 100, { searches: 2 }), '0.01'],
  ['plain', CHAT, tokens(0, 100, { images: 2 }), '0.01'],
  ['muralist', CHAT, tokens(0, 300, { images: 2, reasoning_tokens: 100, output_audio_tokens: 50 }), '0.0165'],
  // Usage that is not whole leaves the hold.
  ['plain', CHAT, { input_tokens: 500 }, '0.02'],
  ['painter', { images: 2 }, { images: 2 }, '2.20'],
  ['listener', SOUND, { audio_seconds: 60 }, '0.36416'],
  // The reply does not say which model ran.
  ['lead', beside('wren', 'instead'), tokens(1000, 100, { model: 'unheard-of' }), '0.02'],
  ['lead', beside('sage', 'advisor'), tokens(1000, 100, pass(1000, 'unheard-of')), '0.03'],
  ['lead', beside('wren', 'after'), tokens(1000, 100, pass(1000, 'small')), '0.021'],
] as const;

/** Only a plan with no money limit admits these. */
const UNPRICED = [
  ['lead', chat({ unnamed_models: true }), tokens(1000, 100, { model: 'unheard-of' }), '0.02'],
  ['lead', beside('mystery', 'tool'), tokens(500, 50, pass(1000, 'mystery')), '0.02'],
] as const;

/** An answer that breaks off is charged what it had used, and never more than its hold. */
const BROKEN_OFF = [
  ['plain', CHAT, { seen_tokens: 20, hidden_tokens: 30 }, '0.015'],
  ['plain', CHAT, { seen_tokens: 90, hidden_tokens: 30 }, '0.02'],
  ['plain', CHAT, { seen_tokens: 20, hidden_tokens: 0, input: { input_tokens: 400 } }, '0.006'],
  [
    'plain',
    { ...CHAT, input_tokens: 10_000 },
    { seen_tokens: 0, hidden_tokens: 0, input_bound: 1000 },
    '0.01',
  ],
  ['lead', beside('sage', 'after'), { seen_tokens: 10, hidden_tokens: 0 }, '0.044'],
] as const;

for (const { rows, policy = LIMITED, end = 'usage', estimated = true } of [
  { rows: EXACT, estimated: false },
  { rows: ESTIMATED },
  { rows: UNPRICED, policy: POLICY },
  { rows: BROKEN_OFF, end: 'unfinished' },
]) {
  for (const [model, request, used, cost] of rows) {
    it(`charges $${cost} for ${model} with ${JSON.stringify({ request, [end]: used })}`, async (test) => {
      const { holdpoint, context } = engineFor(test, policy);
      const { hold_id } = succeeded(await holdpoint.calls.admit({ plan: 'p', model, ...request }));
      expect(succeeded(await settleHold(context(), hold_id, { [end]: used }))).to.eql({ cost, estimated });
    });
  }
}

it('finds no price for a speed that is named like a property of every object', async (test) => {
  const { calls } = engineFor(test, LIMITED).holdpoint;
  const { error } = await calls.admit({ plan: 'p', model: 'plain', ...chat({ speed: 'constructor' }) });
  expect(error.code).to.equal('price_unknown');
  expect(error.message).to.include('speeds.constructor');
});

it("gives the provider's id of each further model that was named otherwise", async (test) => {
  const further_models = [
    { model: 'sage', runs: 'instead' },
    { model: 'small', runs: 'after' },
  ];
  const { calls } = engineFor(test, LIMITED).holdpoint;
  const ticket = succeeded(await calls.admit({ plan: 'p', model: 'lead', ...CHAT, further_models }));
  expect(ticket.further_model_ids).to.eql({ sage: 'm-large' });
});
