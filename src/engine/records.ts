import type { Plan } from '../core/plans/plan.js';
import type { Session } from '../core/sessions/session.js';

/** Everything that a store keeps, by kind. Each record is plain JSON with an `id`. */
export interface Records {
  plan: Plan;
  session: Session;
}

export type Kind = keyof Records;

export interface RecordKey {
  readonly kind: Kind;
  readonly id: string;
}

/** Where a record can be found without its id: on a named shelf, in the order of `rank`. */
export interface Shelving {
  readonly shelf: string;
  readonly rank: string;
}

const SHELVING: { [K in Kind]?: (record: Records[K]) => Shelving | undefined } = {};

export function shelvingOf<K extends Kind>(kind: K, record: Records[K]): Shelving | undefined {
  return SHELVING[kind]?.(record);
}
