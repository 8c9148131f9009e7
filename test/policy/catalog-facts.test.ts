// A catalog is somebody else's word: the team's own comes first, and a doubtful price is not believed.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { it } from 'node:test';
import { expect } from 'chai';
import { dollars } from '../../src/core/money.js';
import { checkPolicy } from '../../src/policy/check.js';
import { scratchFolder } from '../support/scratch.js';

function check(catalogs, rest = {}, directory = scratchFolder()) {
  const names = catalogs.map((_, index) => `catalog-${index}.json`);
  for (const [index, catalog] of catalogs.entries())
    writeFileSync(join(directory, names[index]), catalog && JSON.stringify(catalog));
  return checkPolicy({ document: { catalogs: names, ...rest }, directory });
}

/** What is known of the model "atlas". Prices are for a million tokens. */
function factsIn({ policy }) {
  const { tool_calling, vision, context_tokens, price } = policy.models.find('atlas');
  const [input, output] = [price.input, price.output].map((rate) => rate && dollars(rate));
  return JSON.parse(JSON.stringify({ tool_calling, vision, window: context_tokens, input, output }));
}

const listing = (facts) => ({ atlas: facts });
const priced = (input, output) => ({
  input_cost_per_token: Number(`${input}e-6`),
  output_cost_per_token: Number(`${output}e-6`),
});
const PUBLISHED = listing({ supports_function_calling: true, supports_vision: false, ...priced(3, 15) });

const offer = (input, context?, cost = {}) => ({
  models: { atlas: { modalities: { input }, limit: { context }, cost } },
});
const ACME = offer(['text', 'image'], 128_000, { input: 3, output: 15 });
const OFFERS = { acme: ACME, bazaar: offer(['text'], 32_000, { input: 4, output: 12 }) };

for (const [what, catalogs, policy, facts] of [
  [
    'fills in what the policy leaves out, and nothing else',
    [PUBLISHED],
    {},
    { tool_calling: true, vision: false, input: '3.00', output: '15.00' },
  ],
  [
    'lets the policy correct one capability and one price',
    [PUBLISHED],
    { models: { atlas: { vision: true, price: { output: 9 } } } },
    { tool_calling: true, vision: true, input: '3.00', output: '9.00' },
  ],
  [
    "takes the latest catalog's word on each fact",
    [listing({ supports_vision: true, max_input_tokens: 8000 }), listing({ max_input_tokens: 9000 })],
    {},
    { vision: true, window: 9000 },
  ],
  [
    'believes a price of exactly $1,000',
    [listing(priced(1000, 1))],
    {},
    { input: '1000.00', output: '1.00' },
  ],
  [
    'doubts all prices, but no capability, when one is a cent higher',
    [listing({ supports_vision: true, ...priced(1000.01, 1) })],
    {},
    { vision: true },
  ],
  [
    'takes the offer of the vendor that the policy names',
    [OFFERS],
    { providers: { acme: { api: 'openai' } }, models: { atlas: { provider: 'acme' } } },
    { vision: true, window: 128_000, input: '3.00', output: '15.00' },
  ],
  [
    'assumes the worst offer when it names none',
    [OFFERS],
    {},
    { window: 32_000, input: '4.00', output: '15.00' },
  ],
  [
    'does not know what one vendor leaves out',
    [{ acme: ACME, bazaar: offer(['text', 'image']) }],
    {},
    { vision: true },
  ],
]) {
  it(what, () => expect(factsIn(check(catalogs, policy))).to.deep.equal(facts));
}

it('reads a catalog afresh when it has changed', () => {
  const directory = scratchFolder();
  for (const window of [8000, 9000])
    expect(factsIn(check([listing({ max_input_tokens: window })], {}, directory))).to.deep.equal({ window });
});

it('refuses a policy whose catalog is an empty file', () => {
  const { policy, diagnostics } = check(['']);
  expect(policy).to.equal(null);
  expect(diagnostics).to.have.length(1);
  expect(diagnostics[0].message).to.contain('is empty');
});

it('does not let a catalog stand in for a model that is dropped', () => {
  const { models } = check([PUBLISHED], { models: { atlas: { trains_on_data: 'surely' } } }).policy;
  expect(models.find('atlas')).to.equal(undefined);
  expect([...models.names()]).to.not.include('atlas');
});
