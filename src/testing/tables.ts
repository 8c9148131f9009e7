import { assert } from 'chai';
import { isMapping } from '../core/json.js';
import type { Guardrails } from '../core/plans/guardrails.js';
import { nearest, suggestion } from '../core/suggest.js';
import { expectThat } from './expect.js';
import { plainNumber, readDollars } from './parameters.js';
import type { Table } from './step.js';

/** A table with a name and a value in each row, and no heading. */
export function namedValues(table: Table): [string, string][] {
  return table.raw().map((row) => {
    const [name, value] = row;
    expectThat(
      row.length === 2 && name && value !== undefined,
      'Each row of this table holds a name and its value.',
    );
    return [name, value];
  });
}

export const listIn = (text: string): string[] => text.split(/\s*,\s*/).filter(Boolean);

type Row = Readonly<Partial<Record<string, string>>>;

/** The rows of a table with a heading, without their empty cells. Each row must fill the `required` columns. */
export function headedRows(table: Table, required: readonly string[], optional: readonly string[]): Row[] {
  const known = [...required, ...optional];
  const [heading = [], ...rows] = table.raw();
  const columns = heading.map((name) => name.toLowerCase().replace(/[\s_]+/g, ' '));
  for (const [index, column] of columns.entries()) {
    expectThat(
      known.includes(column),
      `This table has no column "${column}".${suggestion(column, known)} Its columns are: ${known.join(', ')}.`,
    );
    expectThat(columns.indexOf(column) === index, `The column "${column}" is there twice. Keep one.`);
  }
  expectThat(rows.length > 0, 'This table has only its heading. Add a row under it.');
  return rows.map((cells) => {
    const row = Object.fromEntries(columns.flatMap((column, at) => (cells[at] ? [[column, cells[at]]] : [])));
    for (const column of required) expectThat(row[column], `Each row of this table needs its "${column}".`);
    return row;
  });
}

/** A whole number as people write it. Anything else is left for the policy's check to refuse. */
export const countIn = (cell: string): number | string =>
  /^(\d{1,3}(,\d{3})+|\d+)$/.test(cell) ? Number(cell.replaceAll(',', '')) : cell;

const numberOrText = (cell: string): unknown =>
  /^-?\d+(\.\d+)?$/.test(plainNumber(cell)) ? Number(plainNumber(cell)) : cell;

/** Named values as a mapping, where a name such as `call_caps.image` goes one level in. */
export function nestedValues(
  table: Table,
  read: (cell: string, name: string) => unknown = numberOrText,
): Record<string, unknown> {
  const values: Record<string, unknown> = {};
  for (const [path, cell] of namedValues(table)) {
    const [name = '', inner] = path.split('.');
    const others = values[name];
    values[name] =
      inner === undefined
        ? read(cell, name)
        : { ...(isMapping(others) && others), [inner]: read(cell, name) };
  }
  return values;
}

export function guardrailsIn(table: Table): Record<string, unknown> {
  return nestedValues(table, (cell, name) => {
    if (name === 'required_confirmations' || name === 'repeat_exempt') return listIn(cell);
    return name === 'max_cost' ? readDollars(cell) : numberOrText(cell);
  });
}

/** Each guardrail as a table names it and writes it. */
export function cellsOf(guardrails: object): Map<string, string> {
  return new Map(
    Object.entries(guardrails).flatMap(([name, value]: [string, unknown]): [string, string][] => {
      if (isMapping(value)) return [...cellsOf(value)].map(([inner, cell]) => [`${name}.${inner}`, cell]);
      if (Array.isArray(value)) return [[name, value.join(', ') || 'empty']];
      return value === undefined
        ? []
        : [[name, `${name === 'max_cost' ? '$' : ''}${value as string | number}`]];
    }),
  );
}

/** Null stands for a plan with no guardrails of its own. */
export function expectGuardrails(actual: Guardrails | null, expected: object | null): void {
  const [found, wanted] = [cellsOf(actual ?? {}), cellsOf(expected ?? {})];
  const differences = [...new Set([...wanted.keys(), ...found.keys()])].flatMap((name) => {
    const [is, should] = [found.get(name), wanted.get(name)];
    if (is === should) return [];
    return `${name} should ${should === undefined ? 'not be set' : `be ${should}`}, but is ${is ?? 'not set'}.`;
  });
  const lead = actual ? "The plan's guardrails differ." : 'The plan has no guardrails of its own.';
  expectThat(differences.length === 0, [lead, ...differences].join('\n  '));
  expectThat(!actual === !expected, 'The plan has a set of guardrails of its own, which is empty.');
}

function drawn(rows: readonly (readonly string[])[]): string {
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const widths = rows[0]?.map((_, column) => widthOf(column)) ?? [];
  return rows
    .map((row) => `  | ${row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join(' | ')} |`)
    .join('\n');
}

/** A table may write a number with commas, and an amount with its dollar sign. */
function isSameCell(found: string, wanted: string): boolean {
  const plain = wanted.replace(/\$?\d+(,\d{3})*(\.\d+)?/g, plainNumber);
  return [wanted, plain, wanted.startsWith('$') ? readDollars(wanted) : wanted].includes(found);
}

/** Compares `records` with a table, in the columns that the table has. */
export function expectRows(subject: string, records: readonly object[], table: Table): void {
  const [columns = []] = table.raw();
  // A field that no record has reads as empty, and so would a misspelt one.
  const names = records.flatMap((record) => Object.keys(record));
  for (const column of columns) {
    const likely = names.includes(column) ? undefined : nearest(column, names, 1);
    expectThat(likely === undefined, `${subject} has no column "${column}". Did you mean ${likely}?`);
  }
  const cell = (value: unknown): string =>
    typeof value === 'string' ? value : (JSON.stringify(value ?? undefined) ?? '');
  const rows = records.map((record) => {
    const fields = new Map(Object.entries(record));
    return columns.map((column) => cell(fields.get(column)));
  });
  const wanted = table.raw().slice(1);
  const isRight = (row: string[], index: number): boolean =>
    row.every((found, at) => isSameCell(found, wanted[index]?.[at] ?? ''));
  if (rows.length === wanted.length && rows.every(isRight)) return;
  const actual = rows.length === 0 ? ' is empty.' : ` reads:\n${drawn([columns, ...rows])}`;
  assert.fail(`${subject} does not match the table. It${actual}`);
}
