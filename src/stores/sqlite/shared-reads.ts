import type Database from 'better-sqlite3';
import { whenFree } from './connect.js';

type Read = <T>(read: () => T) => Promise<T>;

/**
 * Runs the reads that arrive together in one transaction, since taking the file's lock costs more than a read.
 * It begins after the last of them was asked for, so none sees anything stale.
 */
export function sharedReads(database: Database.Database): Read {
  const together = database.transaction((reads: readonly (() => unknown)[]) => reads.map((read) => read()));
  let next: { readonly reads: (() => unknown)[]; readonly results: Promise<unknown[]> } | undefined;

  async function runSoon(reads: readonly (() => unknown)[]): Promise<unknown[]> {
    await new Promise((resolve) => setImmediate(resolve));
    next = undefined;
    return whenFree(database.name, () => together(reads));
  }

  return async <T>(read: () => T) => {
    const reads = next?.reads ?? [];
    next ??= { reads, results: runSoon(reads) };
    const place = reads.push(read) - 1;
    return (await next.results)[place] as T;
  };
}
