import assert from 'node:assert/strict';
import fs, { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { DEFAULT_LIMITS } from '../../src/core/limits.js';
import { checkPolicy } from '../../src/policy/check.js';
import { readTextFile } from '../../src/policy/text.js';

const sound = readFileSync(new URL('many-keys.yaml', import.meta.url), 'utf8');

function pathsIn(value: unknown): string[][] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, member]) => [
    [key],
    ...pathsIn(member).map((path) => [key, ...path]),
  ]);
}

function replaced(value: unknown, [key, ...rest]: string[], replacement: unknown): unknown {
  if (key === undefined) return replacement;
  const copy = structuredClone(value) as Record<string, unknown>;
  copy[key] = replaced(copy[key], rest, replacement);
  return copy;
}

test('a sound policy is the same as text and as data', () => {
  const { policy, document, diagnostics } = checkPolicy({ text: sound });
  assert.deepEqual(diagnostics, []);
  assert.equal(policy?.gates.size, 1);
  assert.equal(checkPolicy({ document }).policy?.hash, policy.hash);
});

test('no key of a policy goes unchecked', () => {
  const { document } = checkPolicy({ text: sound });
  for (const path of pathsIn(document)) {
    const { diagnostics } = checkPolicy({ document: replaced(document, path, [[]]) });
    assert.ok(
      diagnostics.some(({ severity }) => severity === 'error'),
      path.join('.'),
    );
  }
});

test('no value in any place makes the check throw', () => {
  const { document } = checkPolicy({ text: sound });
  const anything = fc.anything({ maxDepth: 2, withBigInt: true, withDate: true, withMap: true });
  fc.assert(
    fc.property(fc.constantFrom(...pathsIn(document)), anything, (path, value) => {
      const { policy, diagnostics } = checkPolicy({ document: replaced(document, path, value) });
      assert.ok(policy !== null || diagnostics.some(({ severity }) => severity === 'error'));
    }),
    { seed: 20260301, numRuns: 600 },
  );
});

test('data that contains itself is refused', () => {
  const document: Record<string, unknown> = {};
  document.models = document;
  assert.equal(checkPolicy({ document }).diagnostics[0]?.code, 'too_large');
});

test('the hash follows the content of the policy and its catalogs, not their layout', (context) => {
  const directory = mkdtempSync(join(tmpdir(), 'holdpoint-hash-'));
  context.after(() => rmSync(directory, { recursive: true }));
  const hash = (text: string, catalog: string): string => {
    writeFileSync(join(directory, 'c.json'), catalog);
    return checkPolicy({ text, directory }).policy?.hash ?? assert.fail('The policy was refused.');
  };
  const original = hash('revision: a\ncatalogs: [c.json]', '{"atlas":{"mode":"chat"}}');
  assert.equal(
    hash('catalogs:\n  - c.json # prices\nrevision: "a"', '{ "atlas": { "mode": "chat" } }'),
    original,
  );
  assert.notEqual(hash('revision: b\ncatalogs: [c.json]', '{"atlas":{"mode":"chat"}}'), original);
  assert.notEqual(hash('revision: a\ncatalogs: [c.json]', '{"sage":{"mode":"chat"}}'), original);
});

test('an endless stream is refused at the limit', { skip: !existsSync('/dev/zero') }, () => {
  const text = readTextFile('/dev/zero', 'file_bytes', DEFAULT_LIMITS);
  assert.equal(!text.ok && text.error.code, 'too_large');
});

test('a catalog that could not be opened once is tried again', (t) => {
  const directory = mkdtempSync(join(tmpdir(), 'holdpoint-catalog-'));
  t.after(() => rmSync(directory, { recursive: true }));
  writeFileSync(join(directory, 'prices.json'), '{ "atlas": { "mode": "chat" } }');
  const codes = (): string[] =>
    checkPolicy({ document: { catalogs: ['prices.json'] }, directory }).diagnostics.map(({ code }) => code);

  const failing = t.mock.method(fs, 'openSync', () => {
    throw Object.assign(new Error('too many open files'), { code: 'EMFILE' });
  });
  syncBuiltinESMExports();
  const duringOutage = codes();
  failing.mock.restore();
  syncBuiltinESMExports();

  assert.deepEqual([duringOutage, codes()], [['unreadable_catalog'], []]);
});
