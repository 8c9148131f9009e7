import assert from 'node:assert/strict';
import { it } from 'node:test';
import fc from 'fast-check';
import { formatOutput, type Header, parseOutput } from '../../src/modules/media/domain/output.js';
import { awkwardText, damaged, RUNS } from './inputs.js';

const header: Header = {
  _processing: {
    state: 'analyzed',
    reason_code: 'ok',
    handler: 'transcribe',
    attempted_at: '2026-03-01T09:00:00Z',
  },
};
const row = fc.record(
  {
    index: fc.nat(),
    start_seconds: fc.nat().map((count) => count / 8),
    text: awkwardText,
    model: awkwardText,
  },
  { noNullPrototype: true },
);
const rows = fc.array(row, { maxLength: 5 });

it('reads back what it wrote', () => {
  fc.assert(
    fc.property(rows, (given) =>
      assert.deepEqual(parseOutput(formatOutput(header, given)), { header, rows: given }),
    ),
    RUNS,
  );
});

it('keeps the whole rows of an output that was cut inside a line, and takes it for unfinished', () => {
  const property = fc.property(rows, row, fc.nat(), (given, last, length) => {
    const line = JSON.stringify(last);
    const text = formatOutput(header, given) + line.slice(0, 1 + (length % (line.length - 1)));
    assert.deepEqual(parseOutput(text), { header: undefined, rows: given });
  });
  fc.assert(property, RUNS);
});

it('loses to damage only the rows that it touches', () => {
  const outputs = rows.chain((given) =>
    fc.tuple(fc.constant(given), damaged(fc.constant(formatOutput(header, given)))),
  );
  fc.assert(
    fc.property(outputs, ([given, bytes]) => parseOutput(bytes.toString()).rows.length >= given.length - 2),
    RUNS,
  );
});
