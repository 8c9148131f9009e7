import { createHash } from 'node:crypto';
import { accept, type Outcome, refuse, type Refused } from '../core/refusal.js';
import { KINDS } from '../engine/indexes.js';
import { listPage, type Page, StoreUnavailableError } from '../engine/store.js';
import { openDurableStore, storeExists } from './open.js';
import type { StoreReads } from './queries.js';
import { rowsOf } from './tables.js';
import type { AnyRecord, DurableStore, Writes } from './workspace.js';

export interface CopyResult {
  readonly records: number;
  readonly audit_entries: number;
}

const PAGE = 500;

/** All that a store holds, a page at a time, in an order that is the same for every kind of store. */
async function* contentsOf(store: StoreReads): AsyncGenerator<Writes> {
  for (const kind of KINDS) {
    for (let after: string | undefined = ''; after !== undefined;) {
      const page: Page<AnyRecord> = await listPage(store, kind, { after, limit: PAGE });
      yield { changes: page.items.map((record) => ({ kind, id: record.id, after: record })), links: [] };
      after = page.next;
    }
  }
  for (let after: number | undefined = 0; after !== undefined;) {
    const links = await store.readAudit({ after, limit: PAGE });
    yield { changes: [], links };
    after = links[PAGE - 1]?.position;
  }
}

/** Counts and hashes contents, so that two stores can be compared without holding either in memory. */
class Checksum {
  readonly counts = { records: 0, audit_entries: 0 };
  readonly #hash = createHash('sha256');

  add(page: Writes): void {
    this.counts.records += page.changes.length;
    this.counts.audit_entries += page.links.length;
    // The rows have no positions: each store numbers its links itself, and only their order is carried over.
    this.#hash.update(JSON.stringify(rowsOf(page)));
  }

  async matches(store: StoreReads): Promise<boolean> {
    const other = new Checksum();
    for await (const page of contentsOf(store)) other.add(page);
    return this.#hash.copy().digest().equals(other.#hash.digest());
  }
}

const invalid = (message: string): Refused => refuse('invalid_request', message);

export async function copyContents(source: StoreReads, target: DurableStore): Promise<Outcome<CopyResult>> {
  let copied = new Checksum();
  async function* pages(): AsyncGenerator<Writes> {
    copied = new Checksum();
    for await (const page of contentsOf(source)) {
      copied.add(page);
      yield page;
    }
    // Before the target commits, since pages read at different moments may not agree with each other.
    if (await copied.matches(source)) return;
    throw new StoreUnavailableError(
      'The source changed while it was being copied, so the target was left empty. Stop whatever writes to the source, and copy again.',
    );
  }

  if (!(await target.fill(pages))) {
    return invalid(
      'The target is not empty, and was left as it is. Copy into a new file, database or schema.',
    );
  }
  if (!(await copied.matches(target))) {
    throw new StoreUnavailableError(
      'The copy was written, but the target now differs from the source. Stop whatever writes to the target, and copy into a new one.',
    );
  }
  return accept(copied.counts);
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
