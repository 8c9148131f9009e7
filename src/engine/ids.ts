import { randomUUID } from 'node:crypto';

let lastTick = 0;

/** An id that cannot be guessed, and that sorts after those made before it. */
export function newId(prefix: string): string {
  lastTick = Math.max(Date.now() * 1000, lastTick + 1);
  const random = randomUUID();
  return `${prefix}_${lastTick.toString(36).padStart(11, '0')}${random.slice(0, 8)}${random.slice(-12)}`;
}
