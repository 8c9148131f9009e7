import assert from 'node:assert/strict';
import { posix, win32 } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { isDay, isOutput, outputOf, refuseNames } from '../../src/modules/media/domain/names.js';
import { planIdOf } from '../../src/modules/media/run.js';

const SEEDED = { seed: 20260301, numRuns: 5000 };
const awkward = ['.', '..', '/', '\\', 'C:', ' ', '\0', '\ud800', '.jsonl', '.JSONL', 'é'.repeat(70)];
const usual = ['a', 'A', 'é', 'e\u0301', '.flac', '.wav'];
const nameOf = (pieces: string[]) => fc.string({ unit: fc.constantFrom(...pieces), maxLength: 4 });
const asAMacSeesIt = (name: string): string => name.normalize('NFD').toLowerCase();

test('a name that is accepted stays in its folder, is no output, and fits a disk', () => {
  let accepted = 0;
  const property = fc.property(
    fc.oneof(nameOf([...awkward, ...usual]), fc.string({ unit: 'binary' })),
    (name) => {
      if (refuseNames([name])) return;
      accepted++;
      for (const path of [posix, win32]) assert.equal(path.relative('/in', path.resolve('/in', name)), name);
      assert.ok(!/[/\\\0]|^\.|\.jsonl$/i.test(name));
      assert.ok(isOutput(outputOf(name)));
      assert.ok(Buffer.byteLength(`.${outputOf(name)}.draft`) <= 255);
    },
  );
  fc.assert(property, SEEDED);
  assert.ok(accepted > 500);
});

test('names that are accepted together never meet on a disk that ignores case', () => {
  let accepted = 0;
  const property = fc.property(fc.array(nameOf(usual), { minLength: 2, maxLength: 4 }), (names) => {
    if (refuseNames(names)) return;
    accepted++;
    assert.equal(new Set([...names, ...names.map(outputOf)].map(asAMacSeesIt)).size, names.length * 2);
  });
  fc.assert(property, SEEDED);
  assert.ok(accepted > 200);
});

test('a day is accepted exactly when the calendar has it', () => {
  const years = fc.oneof(fc.integer({ min: 1000, max: 9999 }), fc.constantFrom(1900, 2000, 2028));
  const property = fc.property(years, fc.nat(13), fc.nat(32), (year, month, day) => {
    const text = String(year * 10_000 + month * 100 + day);
    const real = new Date(Date.UTC(year, month - 1, day)).toISOString().replaceAll('-', '').startsWith(text);
    assert.equal(isDay(text), real);
  });
  fc.assert(property, SEEDED);
});

test('long names that differ only at the end get different plans, each with an id that fits', () => {
  const segment = { day: '20260301', key: 'desk', segment: '090000_300' };
  const ids = ['1.flac', '2.flac'].map((end) => planIdOf(segment, 'a'.repeat(190) + end));
  assert.notEqual(ids[0], ids[1]);
  assert.deepEqual(
    ids.map(({ length }) => length),
    [200, 200],
  );
});
