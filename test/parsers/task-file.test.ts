import assert from 'node:assert/strict';
import { it } from 'node:test';
import fc from 'fast-check';
import { CommandFailure } from '../../src/cli/failure.js';
import { parseTaskFile } from '../../src/cli/task-file.js';
import { DEFAULT_LIMITS } from '../../src/core/limits.js';
import { awkwardText, damaged, RUNS } from './inputs.js';

const task = fc.record({ prompt: awkwardText, priority: fc.integer() }, { noNullPrototype: true });
const tasks = fc.array(task, { minLength: 1, maxLength: 5 });
const linesOf = (text: string) => parseTaskFile(text, 'tasks', DEFAULT_LIMITS).lines;
const asJson = (value: unknown) => JSON.parse(JSON.stringify(value));

it('reads the same tasks from JSON Lines and from one document', () => {
  const property = fc.property(tasks, fc.constantFrom('\n', '\r\n', '\r', '\n \n'), (given, newline) => {
    const lines = given.map((one) => JSON.stringify(one)).join(newline);
    for (const text of [lines, JSON.stringify(given), JSON.stringify(given, null, 2)])
      assert.deepEqual(asJson(linesOf(text).map(({ value }) => value)), given);
  });
  fc.assert(property, RUNS);
});

it('names a line that was cut short, and loses no other', () => {
  const property = fc.property(tasks, fc.nat(), fc.nat(), (given, which, length) => {
    const rows = given.map((one) => JSON.stringify(one));
    const bad = which % rows.length;
    // A first line of "{" alone starts a document of several lines.
    rows[bad] = rows[bad].slice(0, 2 + (length % (rows[bad].length - 2)));
    assert.deepEqual(
      asJson(
        linesOf(rows.join('\n')).map(({ line, value, unreadable }) => [line, unreadable ? 'bad' : value]),
      ),
      given.map((one, index) => [index + 1, index === bad ? 'bad' : one]),
    );
  });
  fc.assert(property, RUNS);
});

it('throws nothing but a refusal for a damaged file', () => {
  const texts = tasks.chain((given) =>
    fc.constantFrom(JSON.stringify(given), JSON.stringify(given[0], null, 1)),
  );
  const property = fc.property(damaged(texts), (bytes) => {
    try {
      linesOf(bytes.toString());
    } catch (error) {
      if (!(error instanceof CommandFailure)) throw error;
    }
  });
  fc.assert(property, RUNS);
});
