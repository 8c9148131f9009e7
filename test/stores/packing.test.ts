import { it } from 'node:test';
import { expect } from 'chai';
import fc from 'fast-check';
import { newPlan } from '../../src/core/plans/plan.js';
import { pack, packRows, unpack, unpackRow } from '../../src/stores/sqlite/packing.js';
import { rowsOf } from '../../src/stores/tables.js';

const piece = fc.oneof(
  fc.constantFrom(
    '","event_type":"',
    ',"model":"',
    '","model":"',
    '"alone":false,',
    '"approvals":[',
    '{"id":',
  ),
  fc.stringMatching(/^[\da-f]{62,66}$/),
  fc.stringMatching(/^[\w-]{43}$/),
  fc.integer({ min: 0, max: 127 }).map((code) => String.fromCharCode(code)),
  fc.constantFrom('\x01', '\x02', '\x1f'),
  fc.string({ unit: 'binary', maxLength: 4 }),
);

it('unpacks any text as it was, control characters too', () => {
  const text = fc.array(piece, { maxLength: 12 }).map((pieces) => pieces.join(''));
  const property = fc.property(text, (each) => unpack(pack(each, '{"id":'), () => '{"id":') === each);
  fc.assert(property, { seed: 17, numRuns: 3000 });
});

it('reads JSON that was never packed as it is', () => {
  const property = fc.property(fc.jsonValue(), fc.array(piece), (...values) => {
    const text = JSON.stringify(values);
    return unpack(text) === text;
  });
  fc.assert(property, { seed: 17, numRuns: 300 });
});

it('keeps values searchable, and drops the names around them', () => {
  expect(pack('","event_type":"call","guard_name":null,"result":"denied')).to.equal('\x03call\x04denied');
});

for (const [steps, isPacked] of [
  [0, true],
  [1, true],
  [2, false],
  [10, false],
] as const) {
  it(`${isPacked ? 'packs' : 'does not pack'} a plan at step ${steps}, and reads it back`, () => {
    const plan = { ...newPlan('run'), counters: { ...newPlan('run').counters, steps } };
    const rows = rowsOf({ changes: [{ kind: 'plan', id: 'run', after: plan }], links: [] });
    packRows(rows);
    const body = rows.records.put[0][2];
    expect(body !== JSON.stringify(plan)).to.equal(isPacked);
    expect(unpackRow({ id: 'run', body }).body).to.equal(JSON.stringify(plan));
  });
}
