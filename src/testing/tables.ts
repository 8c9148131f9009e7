import { isMapping } from '../core/json.js';
import { dollars, parseMoney } from '../core/money.js';
import type { Guardrails } from '../core/plans/guardrails.js';
import { expectSame, expectThat } from './expect.js';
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

const numberOrText = (cell: string): unknown => (/^-?\d+(\.\d+)?$/.test(cell) ? Number(cell) : cell);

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
    if (name === 'required_confirmations') return cell.split(/\s*,\s*/).filter(Boolean);
    const amount = name === 'max_cost' ? parseMoney(cell.replace(/^\$/, '')) : undefined;
    return amount === undefined ? numberOrText(cell) : dollars(amount);
  });
}

export function expectGuardrails(actual: Guardrails | null, table: Table): void {
  expectSame('The set of guardrails', actual, guardrailsIn(table));
}

/** Compares `records` with a table, in the columns that the table has. */
export function expectRows(subject: string, records: readonly object[], table: Table): void {
  const [columns = []] = table.raw();
  const cell = (value: unknown): string =>
    typeof value === 'string' ? value : (JSON.stringify(value ?? undefined) ?? '');
  const rows = records.map((record) => {
    const fields = new Map(Object.entries(record));
    return Object.fromEntries(columns.map((column) => [column, cell(fields.get(column))]));
  });
  expectSame(subject, rows, table.hashes());
}
