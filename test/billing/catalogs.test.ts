import { it } from 'node:test';
import { expect } from 'chai';
import { storePrice } from '../../src/modules/pricing/price.js';
import { parseCatalog } from '../../src/policy/catalogs/catalog.js';
import { hostAt } from '../../src/gateway/apis/openai/hosts.js';
import { succeeded } from '../../src/testing/expect.js';

function priceIn(catalog, name) {
  const { price } = succeeded(parseCatalog(JSON.stringify(catalog), 'catalog.json')).find(name);
  return JSON.parse(storePrice(price));
}

const plain = { input_cost_per_token: 2e-6, output_cost_per_token: 1e-5 };
const PLAIN = { input: '2.00', output: '10.00' };
const sizes = { search_context_size_low: 0.005, search_context_size_medium: 0.008 };

// prettier-ignore
const LITELLM = {
  'a service tier and its long requests': [{ input_cost_per_token_priority: 4e-6, output_cost_per_token_priority: 2e-5, input_cost_per_token_above_200k_tokens_priority: 8e-6 }, { service_tiers: { priority: { input: '4.00', output: '20.00', tiers: [{ above_tokens: 200_000, input: '8.00' }] } } }],
  'no service tier from half of its rates': [{ input_cost_per_token_flex: 1e-6 }, {}],
  'fast mode and regions': [{ provider_specific_entry: { fast: 6, us: 1.1 }, regional_processing_uplift_multiplier_eu: 1.2 }, { speeds: { fast: '6.00' }, regions: { us: '1.10', eu: '1.20' } }],
  'the rates of sound and images': [{ input_cost_per_audio_token: 4e-5, output_cost_per_audio_token: 8e-5, output_cost_per_image_token: 3e-5 }, { input_audio: '40.00', output_audio: '80.00', output_image: '30.00' }],
  'no rate from a zero for reasoning': [{ output_cost_per_reasoning_token: 0 }, {}],
  'fees': [{ input_cost_per_request: 0.005, search_context_cost_per_query: sizes }, { per_request: '0.005', per_search: '0.008', search_sizes: { low: '0.005', medium: '0.008' } }],
};

for (const [name, [entry, price]] of Object.entries(LITELLM))
  it(`reads from LiteLLM ${name}`, () => {
    expect(priceIn({ m: { ...plain, ...entry } }, 'm')).to.deep.equal({ ...PLAIN, ...price });
  });

it("reads an image's qualities and sizes from the entries beside the model's", () => {
  const catalog = {
    painter: { mode: 'image_generation', input_cost_per_image: 0.04 },
    'hd/1024-x-1792/painter': { input_cost_per_pixel: 6.539e-8 },
    '256-x-256/painter': { input_cost_per_pixel: 2.4414e-7 },
    'azure/hd/1024-x-1024/painter': { input_cost_per_pixel: 1e-6 },
  };
  const images = { 'hd/1024x1792': '0.12', '256x256': '0.016' };
  expect(priceIn(catalog, 'painter')).to.deep.equal({ per_image: '0.04', images });
});

it('takes a router at zero as unknown, and a free model as free', () => {
  const [zero, cost] = [
    { input_cost_per_token: 0, output_cost_per_token: 0 },
    { input: 0, output: 0 },
  ];
  const liteLlm = { 'openrouter/openrouter/auto': zero, 'openrouter/openrouter/free': zero };
  const modelsDev = { shop: { models: { auto: { cost }, pick: { family: 'auto', cost }, gift: { cost } } } };
  const free = { input: '0.00', output: '0.00' };
  expect(Object.keys(liteLlm).map((name) => priceIn(liteLlm, name))).to.deep.equal([{}, free]);
  expect(['auto', 'pick', 'gift'].map((name) => priceIn(modelsDev, name))).to.deep.equal([{}, {}, free]);
});

it("takes the dearest of models.dev's vendors for sound and reasoning", () => {
  const offer = (cost) => ({ models: { m: { cost } } });
  const catalog = {
    a: offer({ input: 1, output: 2, reasoning: 4, input_audio: 8 }),
    b: offer({ input: 2, output: 10 }),
  };
  expect(priceIn(catalog, 'm')).to.deep.equal({ ...PLAIN, reasoning: '10.00', input_audio: '8.00' });
});

it('knows what well-known hosts take', () => {
  const takes = (host) => Object.values(hostAt(`https://${host}/v1`)).slice(0, 2);
  for (const host of ['api.deepseek.com', 'llm.chutes.ai'])
    expect(takes(host)).to.deep.equal(['max_tokens', true]);
  for (const host of ['api.mistral.ai', 'dbc-1.cloud.databricks.com', 'adb-1.2.azuredatabricks.net'])
    expect(takes(host)).to.deep.equal(['max_tokens', false]);
  for (const host of ['api.openai.com', 'api.x.ai', 'api.moonshot.ai', 'xyz.ai'])
    expect(takes(host)).to.deep.equal(['max_completion_tokens', true]);
  expect(['eu.api', 'api'].map((name) => hostAt(`https://${name}.openai.com/v1`).region)).to.deep.equal([
    'eu',
    undefined,
  ]);
});
