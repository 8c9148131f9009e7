import pg from 'pg';
import { describeError } from '../../core/errors.js';
import { StoreUnavailableError } from '../../engine/store.js';

// By SQLSTATE, or by its class, which is its first two characters.
const REMEDIES: Readonly<Record<string, string>> = {
  '25006': 'Point --store at the primary server, and let it take writes.',
  '28': 'Check the user and the password.',
  '3D000': 'Create the database, or correct its name.',
  '3F000': 'Create the schema that search_path names, and grant the user its use.',
  '40': 'Other transactions kept getting in its way; try again.',
  '42501':
    'Grant the user that right. The first start and each upgrade also need the right to create tables.',
  '53100': "Free some space on the server's disk.",
  '53300': 'Close some connections to the server, or raise its max_connections.',
  '55P03': 'Another connection has kept a lock; end that connection or try again.',
  '57014': "Check the server's load, or raise statement_timeout in the store's URL.",
};

// Serialization failure, deadlock, and the ways in which a server ends a session.
const PASSING = /^(40001|40P01|57P01|57P02|57P05|25P03|08...)$/;

/** Whether the server's answer says that the same work may succeed on another try. */
export function isPassing(error: unknown): boolean {
  return error instanceof pg.DatabaseError && PASSING.test(error.code ?? '');
}

function remedyFor(cause: unknown): string {
  if (!(cause instanceof pg.DatabaseError)) return 'Check that the server is running and can be reached.';
  const code = cause.code ?? '';
  return REMEDIES[code] ?? REMEDIES[code.slice(0, 2)] ?? "Check the server's log.";
}

export function unavailable(store: string, cause: unknown): StoreUnavailableError {
  if (cause instanceof StoreUnavailableError) return cause;
  // A host with several addresses fails with an error for each, and no message of its own.
  const reason = describeError(cause instanceof AggregateError ? cause.errors[0] : cause);
  return new StoreUnavailableError(`The store ${store} cannot be used: ${reason}. ${remedyFor(cause)}`, {
    cause,
  });
}
