import { hash, randomUUID } from 'node:crypto';
import { canonicalJson } from '../core/json.js';

let lastTick = 0;

/** An id that cannot be guessed, and that sorts after those made before it. */
export function newId(prefix: string): string {
  lastTick = Math.max(Date.now() * 1000, lastTick + 1);
  const random = randomUUID();
  return `${prefix}_${lastTick.toString(36).padStart(11, '0')}${random.slice(0, 8)}${random.slice(-12)}`;
}

/** The same for equal values, whatever the order of their keys. */
export function fingerprintOf(value: unknown): string {
  return hash('sha256', canonicalJson(value));
}
