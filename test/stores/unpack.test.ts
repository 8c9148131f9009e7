import { it } from 'node:test';
import { expect } from 'chai';
import fc from 'fast-check';
import { sha256 } from '../../src/core/hash.js';
import { UNPACKERS } from '../../src/stores/migrations/unpack.js';

const { unpack_entry, unpack_hash, unpack_plan } = UNPACKERS;
const characters = (from, to) => Array.from({ length: to - from }, (_, n) => String.fromCharCode(from + n));

it('reads every code as the release of format 2 did', () => {
  const codes = [...characters(3, 31), ...characters(1, 128).map((code) => `\x1f${code}`)];
  expect(sha256(unpack_entry(codes.join(''), 0))).to.equal(
    'c6c1d0cb4c892bb770ea4b4d0149d64286038980951784945e682d18d78eee8d',
  );
});

it('gives back what was left to other columns, and hashes', () => {
  expect(unpack_entry('\x01\x03call', 0)).to.equal(
    '{"timestamp":"1970-01-01T00:00:00.000Z","event_type":"call',
  );
  expect(unpack_plan('\x01}', 'a "b"')).to.equal(JSON.stringify({ id: 'a "b"' }));
  expect(unpack_hash(`\x02${Buffer.from(sha256(''), 'hex').toString('base64url')}`)).to.equal(sha256(''));
});

it('reads JSON that was never packed as it is', () => {
  const property = fc.property(fc.jsonValue(), fc.string({ unit: 'binary' }), (...values) => {
    const text = JSON.stringify(values);
    return unpack_entry(text, 0) === text;
  });
  fc.assert(property, { seed: 17, numRuns: 300 });
});
