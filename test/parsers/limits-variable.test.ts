import assert from 'node:assert/strict';
import { it } from 'node:test';
import fc from 'fast-check';
import { overrideLimits } from '../../src/app/limits.js';
import { DEFAULT_LIMITS } from '../../src/core/limits.js';
import { RUNS } from './inputs.js';

const NAMES = Object.keys(DEFAULT_LIMITS);

it('applies every pair of HOLDPOINT_LIMITS, however it is spaced', () => {
  const pairs = fc.array(fc.tuple(fc.constantFrom(...NAMES), fc.maxSafeNat().filter(Boolean)));
  const property = fc.property(pairs, fc.constantFrom('', ' '), (given, gap) => {
    const text = given.map((pair) => pair.join(`${gap}=${gap}`)).join(`,${gap}`);
    const value = { ...DEFAULT_LIMITS, ...Object.fromEntries(given) };
    assert.deepEqual(overrideLimits(DEFAULT_LIMITS, text, {}), { ok: true, value });
  });
  fc.assert(property, RUNS);
});

it('refuses whatever else it is given, rather than use a part of it', () => {
  const tail = fc.string({ unit: fc.constantFrom(...'== 017-.ek', '9'.repeat(17)), maxLength: 5 });
  const name = fc.constantFrom(
    'file_bytes',
    'file_bytes=',
    'file_bytes=1',
    'file',
    '__proto__=',
    'toString=',
  );
  const property = fc.property(name, tail, (start, rest) => {
    const number = Number(/^file_bytes *= *(\d+) *$/.exec(start + rest)?.[1]);
    const read = overrideLimits(DEFAULT_LIMITS, start + rest, {});
    assert.equal(read.ok, Number.isSafeInteger(number) && number > 0);
    if (read.ok) assert.equal(read.value.file_bytes, number);
    else assert.match(read.error.message, /HOLDPOINT_LIMITS/);
  });
  fc.assert(property, RUNS);
});
