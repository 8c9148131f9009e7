// What a policy that passed its check holds.
import { resolve } from 'node:path';
import { it } from 'node:test';
import { expect } from 'chai';
import { dollars } from '../../src/core/money.js';
import { checkPolicy, formatDiagnostic } from '../../src/policy/check.js';
import { startEngine } from '../support/engine.js';

const directory = resolve('project');
const policyOf = (text) => checkPolicy({ text, directory }).policy;
const printed = (text) => checkPolicy({ text }).diagnostics.map((found) => formatDiagnostic('p.yaml', found));

it('takes an empty section for none', () => {
  const { guardrails, routing } = policyOf('models:\nguardrails:\nrouting:\n  tiers:');
  expect([guardrails, routing.mode]).to.deep.equal([null, 'active']);
});

it('gives a default to what is left out, and finds the journal beside the policy', () => {
  const { budgets, media } = policyOf(
    'budgets: { support: { max_cost: 100 } }\nmedia: { journal: recordings }',
  );
  expect(budgets.get('support')).to.include({ per: 'total', time_zone: 'UTC' });
  expect(media.journal).to.equal(resolve(directory, 'recordings'));
});

for (const revision of ['7', '1.10', '2026-03-01']) {
  it(`keeps the revision ${revision} as it was typed`, () => {
    expect(policyOf(`revision: ${revision}`).revision).to.equal(revision);
  });
}

for (const [key, typed, price] of [
  ['input', '0', '0.00'],
  ['input', '0.0001', '0.0001'],
  ['output', '1000', '1000.00'],
  ['cache_write_1h', "'7.50'", '7.50'],
  ['per_image', '0.00002', '0.00002'],
  ['per_audio_minute', '1500', '1500.00'],
]) {
  it(`reads ${key} at ${typed} as $${price}`, () => {
    const { models } = policyOf(`models: { atlas: { price: { ${key}: ${typed} } } }`);
    expect(dollars(models.find('atlas').price[key])).to.equal(price);
  });
}

it('knows neither a model nor a tier that is dropped, and goes on knowing the others', () => {
  const { models, routing } = policyOf(`
    models: { atlas: {}, sage: { vision: sometimes } }
    routing: { tiers: { default: atlas, plan: { model: atlas, mode: loud } } }`);
  expect([models.find('atlas')?.name, models.find('sage')]).to.deep.equal(['atlas', undefined]);
  expect([[...routing.tiers.keys()], [...routing.dropped.keys()]]).to.deep.equal([['default'], ['plan']]);
});

it('lets a shadow tier that is dropped for naming no model block nothing', () => {
  const { holdpoint } = startEngine('routing: { default_model: atlas, tiers: { plan: { mode: shadow } } }', {
    warn: () => undefined,
  });
  expect(holdpoint.policy.routing.dropped.has('plan')).to.equal(true);
  expect(holdpoint.route({ tier: 'plan' }).chosen_model).to.equal('atlas');
});

it("prints each diagnostic's place and severity in columns", () => {
  expect(printed('guardrails:\n  max_stpes: 50\n  max_repeats: often')).to.deep.equal([
    'p.yaml:2:3   error    guardrails.max_stpes is not a setting. Did you mean max_steps?',
    'p.yaml:3:16  error    guardrails.max_repeats must be a number, but it is "often".',
  ]);
});

for (const setting of ['api_key_env: sk-hunter2', 'base_url: "https://me:hunter2@llm.example/v1"']) {
  it(`does not repeat the secret in ${setting}`, () => {
    const diagnostics = printed(`providers: { main: { api: openai, ${setting} } }`);
    expect(diagnostics).to.have.length(1);
    expect(diagnostics[0]).to.not.contain('hunter2');
  });
}
