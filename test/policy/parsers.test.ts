import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { stringify } from 'yaml';
import { canonicalJson } from '../../src/core/json.js';
import { DEFAULT_LIMITS } from '../../src/core/limits.js';
import type { Outcome } from '../../src/core/refusal.js';
import { parseCatalog } from '../../src/policy/catalogs/catalog.js';
import { checkPolicy } from '../../src/policy/check.js';
import { parseData, parseInputs } from '../../src/policy/data-file.js';
import { findJsonFault } from '../../src/policy/formats/json.js';
import { decodeText } from '../../src/policy/text.js';

const SEEDED = { seed: 20260301, numRuns: 400 };

function valueOf<T>(outcome: Outcome<T>): T {
  return outcome.ok ? outcome.value : assert.fail(outcome.error.message);
}

const soup = (pieces: string[]): fc.Arbitrary<string> =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((parts) => parts.join(''));

test('text survives every supported encoding', () => {
  const line = fc.string({ unit: 'grapheme', maxLength: 4 }).map((text) => `name: ${text}\n`);
  fc.assert(
    fc.property(line, fc.constantFrom('', '\uFEFF'), (text, mark) => {
      const wide = (): Buffer => Buffer.from(mark + text, 'utf16le');
      for (const bytes of [Buffer.from(mark + text), wide(), wide().swap16()]) {
        assert.equal(valueOf(decodeText(bytes, 'file')), text);
      }
    }),
    SEEDED,
  );
});

test('any bytes are decoded or refused with a remedy', () => {
  fc.assert(
    fc.property(fc.uint8Array(), (bytes) => {
      const text = decodeText(bytes, 'file');
      assert.ok(text.ok ? !text.value.includes('\0') : text.error.message.includes('UTF-8'));
    }),
    SEEDED,
  );
});

test('the JSON scanner accepts exactly what JSON.parse does', () => {
  const pieces = [...'{}[]",:\\ \n\t-.e01', '"a"', '"a":', 'true', 'null', '\\u00e9', '\\n'];
  const damaged = fc
    .tuple(fc.json({ maxDepth: 3 }), fc.nat(), fc.nat(2), fc.constantFrom('', ...pieces))
    .map(
      ([json, at, cut, piece]) =>
        json.slice(0, at % json.length) + piece + json.slice((at % json.length) + cut),
    );
  const parses = (text: string): boolean => {
    try {
      JSON.parse(text);
      return true;
    } catch {
      return false;
    }
  };
  fc.assert(
    fc.property(
      fc.oneof(soup(pieces), damaged),
      (text) => !findJsonFault(text, DEFAULT_LIMITS) === parses(text),
    ),
    { ...SEEDED, numRuns: 5000 },
  );
});

test('data survives JSON and YAML', () => {
  const data = fc.dictionary(
    fc.string().filter((key) => key !== '<<'),
    fc.jsonValue({ maxDepth: 3 }),
  );
  fc.assert(
    fc.property(data, (value) => {
      for (const text of [JSON.stringify(value, null, '\t'), stringify(value)]) {
        assert.equal(canonicalJson(valueOf(parseData(text, '-', DEFAULT_LIMITS))), canonicalJson(value));
        assert.equal(canonicalJson(checkPolicy({ text }).document), canonicalJson(value));
      }
    }),
    { ...SEEDED, numRuns: 150 },
  );
});

test('settings survive a .env file', () => {
  const value = fc.oneof(fc.string(), soup([...'"\'\\#= \nn$']));
  fc.assert(
    fc.property(fc.dictionary(fc.stringMatching(/^[A-Za-z_]\w*$/), value), (settings) => {
      const lines = Object.entries(settings).map(
        ([key, text]) => `export ${key}="${text.replace(/["\\]/g, '\\$&')}" # note`,
      );
      assert.deepEqual(valueOf(parseInputs(lines.join('\r\n'), '.env', DEFAULT_LIMITS)), { ...settings });
    }),
    SEEDED,
  );
});

test('no text makes a parser throw, and a refused policy always says why', () => {
  const pieces = [
    ...'{}[],"\'#=|>\n\t',
    ': ',
    '- ',
    '? ',
    '  ',
    '&a ',
    '*a',
    '<<',
    '!x ',
    '!!set ',
    '!!int ',
    '---\n',
    'models',
    '1',
  ];
  fc.assert(
    fc.property(soup(pieces), fc.constantFrom('-', 'a.json', 'a.yaml', '.env'), (text, name) => {
      parseData(text, name, DEFAULT_LIMITS);
      parseInputs(text, name, DEFAULT_LIMITS);
      parseCatalog(text, name);
      const { policy, diagnostics } = checkPolicy({ text, name });
      assert.ok(policy !== null || diagnostics.length > 0);
      assert.ok(diagnostics.every(({ line, column }) => line >= 1 && column >= 1));
    }),
    { ...SEEDED, numRuns: 3000 },
  );
});

test('one odd entry never spoils a catalog', () => {
  const keys = ['models', 'mode', 'tiered_pricing', 'input_cost_per_token', 'cost', 'limit', 'modalities'];
  const odd = fc.oneof(
    fc.jsonValue(),
    fc.dictionary(fc.constantFrom(...keys), fc.jsonValue({ maxDepth: 2 })),
  );
  fc.assert(
    fc.property(odd, (entry) => {
      const liteLlm = { atlas: { supports_vision: true }, odd: entry };
      const modelsDev = { acme: { models: { atlas: { modalities: { input: ['image'] } }, odd: entry } } };
      for (const data of [liteLlm, modelsDev]) {
        const catalog = valueOf(parseCatalog(JSON.stringify(data), 'catalog'));
        catalog.find('odd');
        assert.equal(catalog.find('atlas')?.vision, true);
      }
    }),
    SEEDED,
  );
});
