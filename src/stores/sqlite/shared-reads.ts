import type { Database } from './connect.js';
import { whenFree } from './connect.js';

/** Reads of the same name are the same read, and share its result. */
type Read = <T>(name: string, read: () => T) => Promise<T>;

interface Round {
  readonly reads: Map<string, () => unknown>;
  readonly results: Promise<Map<string, unknown>>;
}

/**
 * Runs the reads that arrive together in one transaction, since taking the file's lock costs more than a read.
 * It begins after the last of them was asked for, so none sees anything stale.
 */
export function sharedReads(database: Database): Read {
  const together = database.transaction(
    (reads: Round['reads']) => new Map([...reads].map(([name, read]) => [name, read()])),
  );
  let next: Round | undefined;

  async function runSoon(reads: Round['reads']): Round['results'] {
    await new Promise((resolve) => setImmediate(resolve));
    next = undefined;
    return whenFree(database.location() ?? '', () => together(reads));
  }

  return <T>(name: string, read: () => T) => {
    const reads = next?.reads ?? new Map<string, () => unknown>();
    next ??= { reads, results: runSoon(reads) };
    reads.set(name, read);
    return next.results.then((results) => results.get(name) as T);
  };
}
