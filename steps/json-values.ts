import type { DataTable } from '@cucumber/cucumber';
import { expect } from 'chai';

/** The value at a path such as `failures.0.code` or `length`. */
export function valueAt(document: unknown, path: string): unknown {
  return path.split('.').reduce((value, key) => value?.[key], document);
}

/** Each row holds a path, and either the JSON that is there or the word `absent`. */
export function expectValues(document: unknown, table: DataTable): void {
  for (const [path, value] of Object.entries(table.rowsHash())) {
    expect(valueAt(document, path), `${path} in ${JSON.stringify(document).slice(0, 2000)}`).to.deep.equal(
      value === 'absent' ? undefined : JSON.parse(value),
    );
  }
}
