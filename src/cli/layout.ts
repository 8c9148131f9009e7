import { isMapping } from '../core/json.js';
import { collect } from '../engine/collect.js';
import { printable } from '../text/printable.js';
import type { Result } from './result.js';

type Rows = readonly (readonly (string | number)[])[];

// One very long name must not push every other row off the screen.
const WIDEST_PADDING = 60;

/** Lines with their columns aligned. */
export function table(rows: Rows, indent = ''): string[] {
  const cells = rows.map((row) => row.map((cell) => printable(String(cell)).replaceAll('\n', '\\n')));
  const widths: number[] = [];
  for (const row of cells) {
    for (const [column, { length }] of row.entries()) {
      widths[column] = Math.max(widths[column] ?? 0, Math.min(length, WIDEST_PADDING));
    }
  }
  return cells.map((row) =>
    (indent + row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ')).trimEnd(),
  );
}

/** What each column shows of an item, by its heading. Null or undefined is shown as a dash. */
export type Columns<T> = Readonly<Record<string, (item: T) => string | number | null | undefined>>;

/** The result of a command that lists things. `none` takes the place of an empty table. */
export async function listed<T>(
  all: Iterable<T> | AsyncIterable<T>,
  none: string,
  columns: Columns<T>,
): Promise<Result> {
  const items = await collect(all);
  const rows = items.map((item) => Object.values(columns).map((cell) => cell(item) ?? '-'));
  return { json: items, text: rows.length > 0 ? table([Object.keys(columns), ...rows]) : [none] };
}

/** An indented table under a title, or nothing in place of an empty one. */
export function section(title: string, rows: Rows, headings?: readonly string[]): string[] {
  return rows.length > 0 ? ['', title, ...table(headings ? [headings, ...rows] : rows, '  ')] : [];
}

/** A row for each value of a mapping, named by its path. */
export function fieldRows(mapping: object, prefix = ''): [string, string][] {
  return Object.entries(mapping).flatMap(([key, value]: [string, unknown]): [string, string][] => {
    if (value === undefined) return [];
    if (isMapping(value)) return fieldRows(value, `${prefix}${key}.`);
    return [[prefix + key, typeof value === 'string' ? value : JSON.stringify(value)]];
  });
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}
