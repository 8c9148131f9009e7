import type { DataTable } from '@cucumber/cucumber';
import { isDeepStrictEqual } from 'node:util';
import { filled } from './site.js';

/** Follows a path such as `failures.0.code`. In a list, -1 is the last item, and `*` each item that has the rest. */
function valueAt(value, [key, ...rest]: string[]): unknown {
  if (key === undefined) return value;
  if (!Array.isArray(value) || key === 'length') return valueAt(value?.[key], rest);
  if (key === '*') return value.map((item) => valueAt(item, rest)).filter((found) => found !== undefined);
  return valueAt(/^-?\d+$/.test(key) ? value.at(Number(key)) : undefined, rest);
}

/** A cell holds JSON, a /pattern/ that a string must match, or the word `absent`. */
function matches(value: unknown, cell: string): boolean {
  if (cell.startsWith('/')) return typeof value === 'string' && new RegExp(cell.slice(1, -1)).test(value);
  return isDeepStrictEqual(value, cell === 'absent' ? undefined : JSON.parse(cell));
}

/** Reads a table of paths and values, and gives a function that lists the rows that a document does not match. */
export async function differencesFrom(world: object, table: DataTable) {
  const rows = await Promise.all(table.raw().map(async ([path, cell]) => [path, await filled(world, cell)]));
  return (document: unknown): string[] =>
    rows.flatMap(([path, cell]) => {
      const value = valueAt(document, path.split('.'));
      return matches(value, cell)
        ? []
        : `${path} should be ${cell}, but is ${JSON.stringify(value) ?? 'absent'}.`;
    });
}
