import assert from 'node:assert/strict';
import { posix, win32 } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import {
  checkDay,
  checkSegment,
  isDay,
  isOutput,
  outputOf,
  refuseNames,
} from '../../src/modules/media/domain/names.js';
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

const EXAMPLES = {
  day: {
    check: checkDay,
    taken: ['20260101', '20261231', '20280229', '20000229'],
    refused: ['20260431', '20260300', '20261301', '00000101', '2026031', '202603001', '20260229', '21000229'],
  },
  segment: {
    check: checkSegment,
    taken: ['090000_300', '235959_1'],
    refused: ['240000_300', '096000_300', '090000_0', '1090000_300', '090000_300/up'],
  },
  name: {
    check: (name) => refuseNames([name]),
    taken: ['team call.v2.flac', 'falcon.flac', 'concert.flac', 'a'.repeat(200), 'é'.repeat(100)],
    refused: [
      ...['', 'up/audio.flac', '09:00.flac', '.audio.flac', 'audio.', 'audio.JSONL'],
      // Windows keeps these for devices.
      ...['NUL', 'com1.flac', 'lpt1 .flac'],
      // One byte more than 200, and two.
      ...['a'.repeat(201), 'é'.repeat(101)],
    ],
  },
  'pair of names': {
    check: refuseNames,
    taken: [['call.1.flac', 'call.2.flac']],
    refused: [
      ['call.flac', 'call.mp4'],
      ['Call.flac', 'call.flac'],
      ['straße.flac', 'STRASSE.mp4'],
      ['STRAẞE.flac', 'strasse.mp4'],
    ],
  },
};

for (const [kind, { check, taken, refused }] of Object.entries(EXAMPLES)) {
  test(`the journal takes a ${kind} only if it means the same on every disk`, () => {
    for (const given of taken) assert.equal(check(given)?.error, undefined, String(given));
    for (const given of refused) assert.equal(check(given)?.error?.code, 'invalid_request', String(given));
  });
}

test('an output is named after its recording', () => {
  assert.equal(outputOf('call.v2.flac'), 'call.v2.jsonl');
});
