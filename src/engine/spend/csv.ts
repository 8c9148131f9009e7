import { csvText } from '../../text/csv.js';
import type { SpendReport } from './report.js';

/** The lines of a report as CSV. `by` is what it was grouped by. */
export function spendCsv(by: readonly string[], { rows }: SpendReport): string[] {
  const lines = rows.map((row) => {
    const groups = by.map((name) => (name === 'day' ? row[name] : csvText(String(row[name] ?? ''))));
    return [...groups, row.calls, row.cost, row.estimated].join();
  });
  return [[...by.map(csvText), 'calls', 'cost', 'estimated'].join(), ...lines];
}
