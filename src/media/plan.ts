import { hash } from 'node:crypto';
import { pathOf, type Segment } from '../core/media/names.js';
import type { Context } from '../engine/context.js';

const LONGEST_ID = 200;

export function planIdOf(segment: Segment, file: string): string {
  const id = `media:${pathOf(segment)}/${file}`;
  if (id.length <= LONGEST_ID) return id;
  const suffix = `~${hash('sha256', id).slice(0, 16)}`;
  return id.slice(0, LONGEST_ID - suffix.length).toWellFormed() + suffix;
}

/** The budget of the key that a segment's folder is named for. Revoking a key does not lift it. */
export async function budgetOf({ store }: Context, { key }: Segment): Promise<string | undefined> {
  const pointer = await store.get('key_pointer', key);
  return pointer && (await store.get('key', pointer.key))?.budget;
}
