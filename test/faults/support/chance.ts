import { createHash } from 'node:crypto';

function setting(name: string): number {
  const text = process.env[name] || '1';
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new Error(`${name} must be a whole number from 1 to 999999999.`);
  return Number(text);
}

export const SEED = setting('HOLDPOINT_DRILL_SEED');
/** Multiplies the faults of each drill and the runs of each property. */
export const SCALE = setting('HOLDPOINT_DRILL_SCALE');

/** Choices that depend only on the seed and on `name`, so that the order of events cannot change them. */
export function chance(name: string) {
  let drawn = 0;
  const below = (bound: number): number =>
    createHash('sha256').update(`${SEED}/${name}/${drawn++}`).digest().readUInt32BE() % bound;
  return { below, pick: <T>(items: readonly T[]): T => items[below(items.length)] };
}
