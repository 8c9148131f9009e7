import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Store } from '../engine/store.js';
import { openStore } from './open.js';

/** Lends `work` an empty store on disk, for state that may not fit in memory, and removes it after. */
export async function withScratchStore<T>(work: (scratch: Store) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'holdpoint-scratch-'));
  try {
    const scratch = await openStore(join(folder, 'scratch.db'));
    return await work(scratch).finally(() => scratch.close());
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
