import type { Kind, Records } from '../core/state.js';
import { indexesOf } from '../engine/indexes.js';
import type { AuditLink, Transaction } from '../engine/store.js';

/** A record as every store keeps it. A null body means that it is removed. */
export interface Row {
  readonly kind: Kind;
  readonly id: string;
  readonly body: string | null;
  readonly shelf: string | null;
  readonly rank: string | null;
}

interface Slot {
  readonly kind: Kind;
  readonly id: string;
  readonly record: Records[Kind] | undefined;
}

/** Gives a record's body. `name` is its `slotName`. */
type Read = (kind: Kind, id: string, name: string) => string | undefined;

/** Sorts after every id and rank. */
export const LAST_TEXT = '\u{10FFFF}\u{10FFFF}';

export function slotName(kind: Kind, id: string): string {
  return `${kind}:${id}`;
}

export function rowOf(kind: Kind, id: string, record: Records[Kind] | undefined): Row {
  const [entry] = Object.entries(record ? indexesOf(kind, record) : {});
  const body = record ? JSON.stringify(record) : null;
  return { kind, id, body, shelf: entry?.[0] ?? null, rank: entry?.[1] ?? null };
}

export function parseRecord<K extends Kind>(body: string): Records[K] {
  return JSON.parse(body) as Records[K];
}

/**
 * Runs many decisions one after another on the same snapshot. A record is read once and written once,
 * however many of them change it, which is what makes a shared budget cheap.
 */
export class Workspace {
  readonly links: AuditLink[] = [];
  readonly #seen = new Map<string, Slot>();
  readonly #changed = new Map<string, Slot>();
  readonly #read: Read;

  constructor(read: Read) {
    this.#read = read;
  }

  #load(kind: Kind, id: string, name: string): Slot {
    let slot = this.#seen.get(name);
    if (!slot) {
      const body = this.#read(kind, id, name);
      slot = { kind, id, record: body === undefined ? undefined : parseRecord(body) };
      this.#seen.set(name, slot);
    }
    return slot;
  }

  /** Keeps the writes of `decide` only if it returns. */
  run<T>(decide: (transaction: Transaction) => T): T {
    const draft = new Map<string, Slot>();
    const links: AuditLink[] = [];
    const write = (kind: Kind, id: string, record: Slot['record']): void => {
      const name = slotName(kind, id);
      // Reading first makes a shared store lock whatever is written.
      this.#load(kind, id, name);
      draft.set(name, { kind, id, record });
    };
    const result = decide({
      get: <K extends Kind>(kind: K, id: string) => {
        const name = slotName(kind, id);
        return (draft.get(name) ?? this.#load(kind, id, name)).record as Records[K] | undefined;
      },
      put: (kind, record) => write(kind, record.id, record),
      remove: (kind, id) => write(kind, id, undefined),
      append: (link) => void links.push(link),
    });
    if (result instanceof Promise) throw new TypeError('A decision must be synchronous.');
    for (const [name, slot] of draft) {
      this.#seen.set(name, slot);
      this.#changed.set(name, slot);
    }
    for (const link of links) this.links.push(link);
    return result;
  }

  rows(): Row[] {
    return [...this.#changed.values()].map(({ kind, id, record }) => rowOf(kind, id, record));
  }
}
