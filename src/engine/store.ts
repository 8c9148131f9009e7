import type { AuditOrigin } from '../core/audit/entry.js';
import type { Kind, RecordKey, Records } from '../core/state.js';
import { indexesOf } from './indexes.js';

/** One link of a plan's hash chain. `entry` is JSON text, kept byte for byte because it is hashed. */
export interface AuditLink {
  readonly plan: string;
  readonly seq: number;
  readonly origin: AuditOrigin;
  readonly entry: string;
  readonly hash: string;
}

export interface StoredLink extends AuditLink {
  /** Rises with every link that the store takes, across all plans. */
  readonly position: number;
}

/** What `decide` sees. Reads include the transaction's own writes. */
export interface Transaction {
  get<K extends Kind>(kind: K, id: string): Records[K] | undefined;
  put<K extends Kind>(kind: K, record: Records[K]): void;
  remove(kind: Kind, id: string): void;
  append(link: AuditLink): void;
}

/** With an `index`, its records by sort key; without one, all records by id. */
export interface ListQuery {
  readonly index?: string;
  /** Only sort keys, or ids, above this one. */
  readonly after?: string;
  /** Only sort keys, or ids, below this one. */
  readonly before?: string;
  readonly limit: number;
}

export interface ClaimQuery<K extends Kind> extends ListQuery {
  readonly kind: K;
  readonly index: string;
  /** What the decision expects to touch for one record, besides that record. */
  readonly keysOf: (record: Records[K]) => readonly RecordKey[];
}

/** With a `plan`, its links after that `seq`; without one, all links after that `position`. */
export interface AuditQuery {
  readonly plan?: string;
  readonly after: number;
  readonly limit: number;
}

export interface Store {
  /**
   * Runs `decide` as if it were alone, then makes all of its writes durable, or none if it throws.
   * `decide` is synchronous, so nothing can slip in between a check and its write. It may be run more
   * than once and must have no other effect. `keys` names what it expects to touch; touching more is
   * correct, but costs a shared store another round.
   */
  transact<T>(keys: readonly RecordKey[], decide: (transaction: Transaction) => T): Promise<T>;
  /** Like `transact`, on the first records of an index. It passes over those that another process is claiming. */
  claim<K extends Kind, T>(
    query: ClaimQuery<K>,
    decide: (transaction: Transaction, records: Records[K][]) => T,
  ): Promise<T>;
  /** Calls `wake` when there may be new work for a worker, until the result is called. */
  watch(wake: () => void): Promise<() => Promise<void>>;
  get<K extends Kind>(kind: K, id: string): Promise<Records[K] | undefined>;
  list<K extends Kind>(kind: K, query: ListQuery): Promise<Records[K][]>;
  readAudit(query: AuditQuery): Promise<StoredLink[]>;
  /** Waits for the transactions under way. */
  close(): Promise<void>;
}

/** The store is unreachable, full, damaged or too new. Nothing was let through. */
export class StoreUnavailableError extends Error {
  override readonly name = 'StoreUnavailableError';
  readonly code = 'store_unavailable';
}

/** What a remote caller is told. The error's own message names the store, and is for the log. */
export const STORE_IS_AWAY = "Holdpoint's store is unavailable, so nothing is let through. Try again later.";

const PAGE = 500;

/** Every record that matches, read a page at a time. */
export async function* eachRecord<K extends Kind>(
  store: Store,
  kind: K,
  query: Omit<ListQuery, 'limit'> = {},
): AsyncGenerator<Records[K]> {
  for (let after = query.after; ;) {
    const page = await store.list(kind, { index: query.index, after, before: query.before, limit: PAGE });
    yield* page;
    const last = page[PAGE - 1];
    if (!last) return;
    after = query.index === undefined ? last.id : indexesOf(kind, last)[query.index];
  }
}

/** Every audit link that matches, read a page at a time. */
export async function* eachLink(store: Store, plan?: string, from = 0): AsyncGenerator<StoredLink> {
  for (let after = from; ;) {
    const page = await store.readAudit({ plan, after, limit: PAGE });
    yield* page;
    const last = page[PAGE - 1];
    if (!last) return;
    after = plan === undefined ? last.position : last.seq;
  }
}
