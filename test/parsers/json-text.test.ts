import assert from 'node:assert/strict';
import { it } from 'node:test';
import fc from 'fast-check';
import { hasRoundedNumber } from '../../src/core/json.js';
import { ObjectBytes, outlineOf, parseExactly, setMembers } from '../../src/text/json.js';
import { anyJson, awkwardText, RUNS } from './inputs.js';

const value = fc.oneof(anyJson, awkwardText);
const members = fc.uniqueArray(fc.tuple(awkwardText, value), { selector: ([key]) => key, maxLength: 5 });
const space = fc.constantFrom('', ' ', '\r\n\t');

function spell(entries: [string, unknown][], gap: string): string {
  const spelt = entries.map(([key, inner]) =>
    ['', JSON.stringify(key), ':', JSON.stringify(inner), ''].join(gap),
  );
  return `${gap}{${spelt.join(',')}${gap}}${gap}`;
}

const depthOf = (node: unknown): number =>
  typeof node === 'object' && node !== null ? 1 + Math.max(0, ...Object.values(node).map(depthOf)) : 0;

function valuesIn(node: unknown): number {
  if (typeof node !== 'object' || node === null) return 0;
  const children = Object.values(node);
  return children.reduce((sum, child) => sum + valuesIn(child), Math.max(1, children.length));
}

it('finds each member, the depth, the number of values, and a key that comes twice', () => {
  const property = fc.property(members, space, (entries, gap) => {
    const text = spell(entries, gap);
    const object = new ObjectBytes(Buffer.from(text));
    const read = entries.map(([key]) => [key, JSON.parse(object.textOf(key))]);
    assert.deepEqual([read, object.duplicate], [entries, undefined]);
    const { depth, values, spans } = outlineOf(Buffer.from(text));
    const parsed = JSON.parse(text);
    assert.deepEqual([depth, values, spans.length], [depthOf(parsed), valuesIn(parsed), entries.length]);
    const twice = spell([...entries, ...entries.slice(0, 1)], gap);
    assert.equal(new ObjectBytes(Buffer.from(twice)).duplicate, entries[0]?.[0]);
  });
  fc.assert(property, RUNS);
});

it('sets members as spreading would, and changes no byte to set what is there', () => {
  const asText = (entries) => Object.fromEntries(entries.map(([key, inner]) => [key, JSON.stringify(inner)]));
  const property = fc.property(members, members, value, space, (entries, added, replacement, gap) => {
    const text = spell(entries, gap);
    const changes = [...added, ...entries.slice(-1).map(([key]) => [key, replacement])];
    assert.deepEqual(
      JSON.parse(setMembers(text, asText(changes))),
      Object.fromEntries([...entries, ...changes]),
    );
    assert.equal(setMembers(text, asText(entries)), text);
  });
  fc.assert(property, RUNS);
});

it('loses no digit of an integer, and leaves the text around it alone', () => {
  const property = fc.property(fc.bigInt(-(10n ** 30n), 10n ** 30n), awkwardText, (number, text) => {
    const around = `${text}${number}`;
    const [before, read, after] = parseExactly(
      `[${JSON.stringify(around)},${number},${JSON.stringify(text)}]`,
    ) as [];
    assert.deepEqual([before, String(read), after], [around, String(number), text]);
  });
  fc.assert(property, RUNS);
});

it('reads what JavaScript wrote as JSON.parse does, but for whole numbers that it may have rounded', () => {
  fc.assert(
    fc.property(
      value.filter((given) => !hasRoundedNumber(given)),
      (given) => assert.deepEqual(parseExactly(JSON.stringify(given)), given),
    ),
    RUNS,
  );
});
