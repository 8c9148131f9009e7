import type { Path } from '../core/faults.js';

/** Whether a place in a policy is the key `pattern`, in which `*` is any name or index: `models.*.provider`. */
export function isKey(pattern: string, at: Path): boolean {
  const steps = pattern.split('.');
  return steps.length === at.length && steps.every((step, index) => step === '*' || step === at[index]);
}

/** What a table of key patterns holds for a place. */
export function entryFor<T>(table: Readonly<Record<string, T>>, at: Path): T | undefined {
  return Object.entries(table).find(([pattern]) => isKey(pattern, at))?.[1];
}

/** Rows that give several keys under `parent` the same entry. */
export function eachKey<T>(parent: string, keys: readonly string[], entry: T): Record<string, T> {
  return Object.fromEntries(keys.map((key) => [`${parent}.${key}`, entry]));
}
