import assert from 'node:assert/strict';
import { it } from 'node:test';
import fc from 'fast-check';
import { decodeHeader, encodeHeader } from '../../src/gateway/headers.js';
import { RUNS } from './inputs.js';

const piece = fc.constantFrom(
  '%',
  '25',
  '%25',
  '%C3',
  '%A9',
  'C3',
  'A',
  '9',
  '%20',
  ' ',
  'x',
  'é',
  '語',
  '😀',
);
const id = fc.array(piece).map((pieces) => pieces.join(''));

it('sends any id as ASCII, and reads it back', () => {
  const property = fc.property(id, (given) => {
    assert.match(encodeHeader(given), /^[ -~]*$/);
    assert.equal(decodeHeader(encodeHeader(given)), given);
  });
  fc.assert(property, RUNS);
});

it('reads raw UTF-8 and Latin-1, and leaves other uses of % alone', () => {
  for (const raw of ['café', 'é%C3%A9']) {
    assert.equal(decodeHeader(Buffer.from(raw).toString('latin1')), raw);
    assert.equal(decodeHeader(raw), raw);
  }
  for (const kept of ['50%', '%25', 'a%2Fb', 'caf%c3%a9', '%E9', '%00'])
    assert.equal(decodeHeader(kept), kept);
});
