import type { AuditLink, Store } from '../engine/store.js';
import type { Row } from './workspace.js';

export interface Batch {
  readonly rows: readonly Row[];
  readonly links: readonly AuditLink[];
}

/** A store that outlives its process, and so can be the target of a copy. */
export interface DurableStore extends Store {
  /**
   * Writes every batch in one transaction, or none if reading them throws. Gives false, having written
   * nothing, unless the store is empty. `batches` may be called again after a lost connection. The store
   * must have no other use meanwhile.
   */
  fill(batches: () => AsyncIterable<Batch>): Promise<boolean>;
}
