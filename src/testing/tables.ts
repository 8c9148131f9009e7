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

function guardrailValue(name: string, cell: string): unknown {
  if (name === 'required_confirmations') return cell.split(/\s*,\s*/).filter(Boolean);
  if (name !== 'max_cost') return /^\d+(\.\d+)?$/.test(cell) ? Number(cell) : cell;
  const amount = parseMoney(cell.replace(/^\$/, ''));
  return amount === undefined ? cell : dollars(amount);
}

/** Rows such as `max_cost | $2.50` and `call_caps.image | 3`, as the guardrails that they spell. */
export function guardrailsIn(table: Table): Record<string, unknown> {
  const guardrails: Record<string, unknown> = {};
  for (const [path, cell] of namedValues(table)) {
    const [name = '', kind] = path.split('.');
    const value = guardrailValue(name, cell);
    const others = guardrails[name];
    guardrails[name] = kind === undefined ? value : { ...(isMapping(others) && others), [kind]: value };
  }
  return guardrails;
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
