import type { Outcome } from '../core/refusal.js';
import { type Store, StoreUnavailableError } from '../engine/store.js';
import { contentsOf, Tally } from './contents.js';
import type { Batch, DurableStore } from './durable.js';
import { openDurableStore, storeExists } from './open.js';

export interface CopyResult {
  readonly records: number;
  readonly audit_entries: number;
}

function invalid(message: string): Outcome<never> {
  return { ok: false, error: { code: 'invalid_request', message } };
}

export async function copyContents(source: Store, target: DurableStore): Promise<Outcome<CopyResult>> {
  let copied = new Tally();
  async function* batches(): AsyncGenerator<Batch> {
    copied = new Tally();
    for await (const batch of contentsOf(source)) {
      copied.add(batch);
      yield batch;
    }
    // Before the target commits, since pages read at different moments may not agree with each other.
    if (copied.equals(await Tally.of(source))) return;
    throw new StoreUnavailableError(
      'The source changed while it was being copied, so the target was left empty. Stop whatever writes to the source, and copy again.',
    );
  }

  if (!(await target.fill(batches))) {
    return invalid(
      'The target is not empty, and was left as it is. Copy into a new file, database or schema.',
    );
  }
  if (!copied.equals(await Tally.of(target))) {
    throw new StoreUnavailableError(
      'The copy was written, but the target now differs from the source. Stop whatever writes to the target, and copy into a new one.',
    );
  }
  return { ok: true, value: { records: copied.records, audit_entries: copied.links } };
}

/** Copies every record and audit entry into an empty store, all or nothing, and compares the two. */
export async function copyStore(from: string, to: string): Promise<Outcome<CopyResult>> {
  if (from === 'memory' || to === 'memory') {
    return invalid('A store in memory keeps nothing. Copy between SQLite paths and postgres:// URLs.');
  }
  if (!(await storeExists(from))) return invalid('There is no store at the source. Check its location.');
  const source = await openDurableStore(from);
  try {
    const target = await openDurableStore(to);
    return await copyContents(source, target).finally(() => target.close());
  } finally {
    await source.close();
  }
}
