import type { PlacedFault } from '../core/faults.js';

export type Severity = 'error' | 'blocked' | 'warning';

export interface Diagnostic {
  readonly severity: Severity;
  readonly code: string;
  readonly path: string;
  readonly line: number;
  readonly column: number;
  readonly message: string;
}

/** A diagnostic that has yet to be given its line and column. */
export interface PolicyFinding extends PlacedFault {
  readonly severity: Severity;
}

/** `holdpoint.yaml:14:3  error    …`, in columns that line up for most files. */
export function formatDiagnostic(file: string, { line, column, severity, message }: Diagnostic): string {
  const lead = `${file}:${`${line}:${column}`.padEnd(5)} ${severity.padEnd(8)} `;
  return lead + message.replaceAll('\n', `\n${' '.repeat(lead.length)}`);
}
