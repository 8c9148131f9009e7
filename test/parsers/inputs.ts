import fc from 'fast-check';
import { SCALE, SEED } from '../faults/support/chance.js';

export const RUNS = { seed: SEED, numRuns: 300 * SCALE };

/** Text that is rich in what a JSON scanner has to get right. */
export const awkwardText = fc.string({
  unit: fc.constantFrom(...'"\\{}[],: \n\r$&a1é😀\u2028', '__proto__', '1e999'),
  maxLength: 8,
});

/** Any JSON, as it is once it has been written and read. */
export const anyJson = fc.jsonValue({ maxDepth: 3 }).map((value) => JSON.parse(JSON.stringify(value)));

/** Objects made of a format's own words, which get much further into a parser than random keys do. */
export function shapedLike(keys: string[], words: string[]): fc.Arbitrary<Record<string, unknown>> {
  const leaf = fc.oneof(
    fc.constantFrom(...words),
    fc.constantFrom(null, true, 0, 1, 7, -1, 1.5, 1e300, { toString: 0 }),
    awkwardText,
  );
  const objectOf = (value: fc.Arbitrary<unknown>) =>
    fc.dictionary(fc.constantFrom(...keys), value, { maxKeys: 6 });
  const nested = (depth: number): fc.Arbitrary<unknown> => {
    if (depth === 0) return leaf;
    const inner = nested(depth - 1);
    return fc.oneof(leaf, objectOf(inner), fc.array(objectOf(inner), { maxLength: 2 }));
  };
  return objectOf(nested(3));
}

function paths(value: unknown, at: string[] = []): string[][] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => [[...at, key], ...paths(inner, [...at, key])]);
}

/** A good document with one value, at any depth, replaced or left out. */
export function withOneFault<T extends object>(good: T): fc.Arbitrary<T> {
  const odd = fc.oneof(anyJson, fc.constantFrom(undefined, null, [null], { toString: 0 }, -1, 1e300, ''));
  return fc.tuple(fc.constantFrom(...paths(good)), odd).map(([path, value]) => {
    const copy = structuredClone(good);
    path.slice(0, -1).reduce((node, key) => node[key], copy)[path.at(-1)] = value;
    return copy;
  });
}

/** Good bytes with a stretch cut out, or other bytes put in. */
export function damaged(good: fc.Arbitrary<string | Buffer>): fc.Arbitrary<Buffer> {
  return fc
    .tuple(good, fc.nat(), fc.nat(20), fc.uint8Array({ maxLength: 4 }))
    .map(([given, place, cut, put]) => {
      const bytes = Buffer.from(given);
      const at = place % (bytes.length + 1);
      return Buffer.concat([bytes.subarray(0, at), put, bytes.subarray(at + cut)]);
    });
}
