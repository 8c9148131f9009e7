import type { Kind, Records } from '../core/state.js';
import { indexesOf } from '../engine/indexes.js';
import type { AuditLink, LinkPlace, ListQuery, Store, Transaction } from '../engine/store.js';
import { isWorkForWorkers } from '../modules/tasks/domain/queue.js';
import { RecordMap } from './record-map.js';

export type AnyRecord = Records[Kind];

/** One record as the store has it, and as it is to be. Undefined means that there is none. */
export interface RecordChange {
  readonly kind: Kind;
  readonly id: string;
  readonly before?: AnyRecord;
  readonly after?: AnyRecord;
}

export interface Writes {
  readonly changes: readonly RecordChange[];
  readonly links: readonly AuditLink[];
  readonly removedLinks?: readonly LinkPlace[];
}

/** A store that outlives its process, and so can be the target of a copy. */
export interface DurableStore extends Store {
  /**
   * Writes every page in one transaction, or none if reading them throws. Gives false, having written
   * nothing, unless the store is empty. `pages` may be called again after a lost connection. The store
   * must have no other use meanwhile.
   */
  fill(pages: () => AsyncIterable<Writes>): Promise<boolean>;
}

/** Neither database keeps a NUL, and half a surrogate pair would come back as another character. */
export const isStorable = (text: string): boolean => text.isWellFormed() && !text.includes('\0');

/** The databases order text by its UTF-8 bytes, and JavaScript's own order differs for emoji. */
export function compareText(a: string, b: string): number {
  if (/[\ud800-\udfff]/.test(a + b)) return Buffer.compare(Buffer.from(a), Buffer.from(b));
  return a < b ? -1 : Number(a > b);
}

export function isInRange(key: string | undefined, { after = '', before }: ListQuery): boolean {
  return (
    key !== undefined && compareText(key, after) > 0 && (before === undefined || compareText(key, before) < 0)
  );
}

export function wakesWorkers({ changes }: Writes): boolean {
  return changes.some(({ kind, after }) => kind === 'task' && isWorkForWorkers(indexesOf<Kind>(kind, after)));
}

interface Slot extends RecordChange {
  before?: AnyRecord;
  after?: AnyRecord;
  /** It has been read or written. */
  isKnown: boolean;
}

/**
 * Runs many decisions one after another on the same snapshot. A record is read once and written once,
 * however many of them change it, which is what makes a shared budget cheap.
 */
export class Workspace {
  readonly #slots = new RecordMap<Slot>();
  readonly #read: (kind: Kind, id: string) => AnyRecord | undefined;
  readonly #written = new Set<Slot>();
  readonly #links: AuditLink[] = [];
  readonly #removedLinks: LinkPlace[] = [];

  constructor(read: (kind: Kind, id: string) => AnyRecord | undefined) {
    this.#read = read;
  }

  #slot(kind: Kind, id: string): Slot {
    const slots = this.#slots.of(kind);
    let slot = slots.get(id);
    if (!slot) {
      if (!isStorable(id)) throw new RangeError(`A store cannot keep the id ${JSON.stringify(id)}.`);
      slots.set(id, (slot = { kind, id, before: undefined, after: undefined, isKnown: false }));
    }
    return slot;
  }

  #load(slot: Slot): Slot {
    if (!slot.isKnown) slot.before = slot.after = this.#read(slot.kind, slot.id);
    slot.isKnown = true;
    return slot;
  }

  /** Keeps the writes of `decide` only if it returns. */
  run<T>(decide: (transaction: Transaction) => T): T {
    const draft = new Map<Slot, AnyRecord | undefined>();
    const links: AuditLink[] = [];
    const removedLinks: LinkPlace[] = [];
    // Reading first makes a shared store lock whatever is written, and shows which index entries must go.
    // A call's charge needs neither: it is in no index, and its hold's lock covers it.
    const write = (kind: Kind, id: string, after?: AnyRecord): void => {
      const slot = this.#slot(kind, id);
      draft.set(kind === 'charge' ? slot : this.#load(slot), after);
    };
    const result = decide({
      get: <K extends Kind>(kind: K, id: string) => {
        const slot = this.#slot(kind, id);
        return (draft.has(slot) ? draft.get(slot) : this.#load(slot).after) as Records[K] | undefined;
      },
      put: (kind, record) => write(kind, record.id, record),
      remove: (kind, id) => write(kind, id),
      append: (link) => void links.push(link),
      removeLink: (link) => void removedLinks.push(link),
    });
    if (result instanceof Promise) throw new TypeError('A decision must be synchronous.');
    for (const [slot, after] of draft) {
      slot.after = after;
      slot.isKnown = true;
      this.#written.add(slot);
    }
    for (const link of links) this.#links.push(link);
    for (const link of removedLinks) this.#removedLinks.push(link);
    return result;
  }

  writes(): Writes {
    return { changes: [...this.#written], links: this.#links, removedLinks: this.#removedLinks };
  }
}
