import { it } from 'node:test';
import { expect } from 'chai';
import { money } from '../../src/core/money.js';
import { openHoldpoint } from '../../src/index.js';
import { CHAT, RESPONSES, startGateway } from './exchange.js';
import { chat, counts, HELLO, response, tokens } from './replies.js';

const gpt = (price = {}) => ({
  models: { m: { provider: 'open', id: 'gpt-5.4', price: { input: 2.5, output: 15, ...price } } },
  guardrails: { max_cost: 10 },
});

it('charges the searches of a model from a catalog that has no fee for them', async (test) => {
  const catalog = { openai: { models: { 'gpt-5': { cost: { input: 1.25, output: 10 } } } } };
  const { exchange } = await startGateway(test, {
    catalog,
    models: { m: { provider: 'open', id: 'gpt-5' } },
  });
  const request = { max_output_tokens: 100, tools: [{ type: 'web_search' }], max_tool_calls: 20 };
  const reply = response(counts(800, 100), Array(20).fill({ type: 'web_search_call' }));
  const { charge, held, estimated } = await exchange(RESPONSES, request, reply);
  expect([charge, estimated]).to.deep.equal(['0.202', false]);
  expect(money(held) >= money(charge)).to.equal(true);
});

it('holds and charges the fee for searches of files', async (test) => {
  const { exchange } = await startGateway(test, gpt());
  const request = { max_output_tokens: 100, tools: [{ type: 'file_search' }] };
  const reply = response(counts(100, 10), Array(4).fill({ type: 'file_search_call' }));
  const few = await exchange(RESPONSES, { ...request, max_tool_calls: 4 }, reply);
  const many = await exchange(RESPONSES, { ...request, max_tool_calls: 8 }, reply);
  expect(few).to.include({ charge: '0.0104', estimated: false });
  expect(money(many.held) - money(few.held)).to.equal(money('0.01'));
});

it("charges the vendor's priority rates, unless the policy has its own by either name", async (test) => {
  const own = { service_tiers: { fast: { input: 10, output: 100 } } };
  for (const [price, charge] of [
    [{}, '0.0008'],
    [own, '0.002'],
  ]) {
    const { exchange } = await startGateway(test, gpt(price));
    const reply = chat(tokens(100, 10), { service_tier: 'priority' });
    const result = await exchange(CHAT, { ...HELLO, service_tier: 'fast' }, reply);
    expect(result).to.include({ charge, estimated: false });
  }
});

it("takes the rates of the host that serves a model, before those of the model's maker", () => {
  const price = { input: 1, output: 1 };
  const document = {
    providers: { groq: { api: 'openai', base_url: 'https://api.groq.com/openai/v1' } },
    models: {
      hosted: { provider: 'groq', id: 'openai/gpt-oss-120b', price },
      plain: { id: 'openai/gpt-oss-120b', price },
    },
  };
  const holdpoint = openHoldpoint({ policy: { document }, store: 'memory' });
  const usage = tokens(1_000_000, 0, { cached_tokens: 1_000_000 });
  expect(['hosted', 'plain'].map((name) => holdpoint.cost(name, usage).value)).to.deep.equal([
    '0.50',
    '1.00',
  ]);
});
