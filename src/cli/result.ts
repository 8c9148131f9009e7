import type { Fault } from '../core/faults.js';

export const EXIT = { ok: 0, refused: 1, badInput: 2, outage: 3 } as const;
export type ExitStatus = (typeof EXIT)[keyof typeof EXIT];

/** What a command has to say. One that streams its own output leaves `json` and `text` out. */
export interface Result {
  /** Default: 0. */
  readonly status?: ExitStatus;
  /** The document for `--json`. */
  readonly json?: unknown;
  /** The lines for a person. Left out, the document is printed in both modes. */
  readonly text?: readonly string[];
  /** The error message for a person. It goes to standard error. */
  readonly complaint?: string;
}

export interface Failure {
  readonly code: string;
  readonly message: string;
  readonly faults?: readonly Fault[];
}

export function failed(status: ExitStatus, error: Failure): Result {
  return { status, json: { ok: false, error }, text: [], complaint: error.message };
}
