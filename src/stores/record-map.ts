import type { Kind } from '../core/state.js';

/** A value for each record. A map for each kind is faster than one whose keys must be joined and hashed each time. */
export class RecordMap<Value> {
  readonly #kinds = new Map<Kind, Map<string, Value>>();

  /** The values of one kind's records, by id. */
  of(kind: Kind): Map<string, Value> {
    let values = this.#kinds.get(kind);
    if (!values) this.#kinds.set(kind, (values = new Map<string, Value>()));
    return values;
  }
}
