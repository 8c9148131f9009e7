import { it } from 'node:test';
import { expect } from 'chai';
import fc from 'fast-check';
import { coerce } from '../../src/core/gates/inputs.js';
import { canonicalJson } from '../../src/core/json.js';
import { DEFAULT_LIMITS } from '../../src/core/limits.js';
import { dollars, money, parseMoney } from '../../src/core/money.js';
import { checkMetadata } from '../../src/engine/plans/metadata.js';
import { matchesPattern } from '../../src/policy/rules/guards.js';
import { parsePick } from '../../src/engine/sessions/front-end.js';

fc.configureGlobal({ seed: 20260302, numRuns: 500 });

it('writes and reads any amount without loss', () => {
  fc.assert(
    fc.property(
      fc.bigInt({ min: 0n, max: 10n ** 40n }),
      (amount) => parseMoney(dollars(amount)) === amount && money(dollars(amount)) === amount,
    ),
  );
});

it('reads an amount exactly or not at all', () => {
  const read = (amount) => (parseMoney(amount) === undefined ? undefined : dollars(parseMoney(amount)));
  expect([5, 2.5, '0.0057', 3e-7, '1e3', 0].map(read)).to.deep.equal([
    '5.00',
    '2.50',
    '0.0057',
    '0.0000003',
    '1000.00',
    '0.00',
  ]);
  for (const amount of [-1, '', '1,5', '$1', NaN, Infinity, 1e-19, '1e99', ' 1'])
    expect(read(amount)).to.equal(undefined);
});

it('reads every 64-bit integer as itself, and no number that has lost digits', () => {
  fc.assert(
    fc.property(
      fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }),
      (value) => coerce(String(value), 'int') === value,
    ),
  );
  for (const value of [2 ** 53, String(2n ** 63n)]) expect(coerce(value, 'int')).to.have.property('expected');
});

it('fills a text field with a number, but not with a boolean', () => {
  expect(coerce(6, 'string')).to.equal('6');
  expect(coerce(true, 'string')).to.have.property('expected');
});

it('matches a model pattern as the same regular expression would', () => {
  const text = (...letters) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 7 });
  fc.assert(
    fc.property(text('a', 'B', '*'), text('A', 'b'), (pattern, name) => {
      return (
        matchesPattern(pattern, name) === new RegExp(`^${pattern.replaceAll('*', '.*')}$`, 'i').test(name)
      );
    }),
  );
});

it('finds the model and the provider of a pick in either order', () => {
  const word = fc.stringMatching(/^[a-z][\w./:-]{0,12}$/);
  fc.assert(
    fc.property(
      word,
      word,
      fc.constantFrom(' ', '=', '\t '),
      fc.boolean(),
      (model, provider, joint, flagFirst) => {
        const flag = `--provider${joint}${provider}`;
        const raw = flagFirst ? ` ${flag} ${model}` : `${model}  ${flag} `;
        expect(parsePick(raw)).to.deep.equal({ ok: true, value: { raw, model, display_provider: provider } });
      },
    ),
  );
});

it('gives equal values one canonical text', () => {
  fc.assert(
    fc.property(fc.dictionary(fc.string(), fc.jsonValue()), (value) => {
      expect(canonicalJson(Object.fromEntries(Object.entries(value).reverse()))).to.equal(
        canonicalJson(value),
      );
      expect(JSON.parse(canonicalJson(value))).to.deep.equal(JSON.parse(JSON.stringify(value)));
    }),
  );
});

it('accepts or explains any plan metadata, and never throws', () => {
  const part = fc.oneof(
    fc.anything(),
    fc.record({ entries: fc.array(fc.anything()) }),
    fc.record({ max_cost: fc.anything() }),
  );
  fc.assert(
    fc.property(
      fc.oneof(fc.anything(), fc.record({ guardrails: part, audit_trail: part, counters: part })),
      (metadata) => {
        const checked = checkMetadata(metadata, DEFAULT_LIMITS);
        return checked.ok || checked.error.faults.length > 0;
      },
    ),
  );
});
