import { createHash } from 'node:crypto';
import { KINDS } from '../engine/indexes.js';
import { type AuditLink, eachLink, eachRecord, type Store } from '../engine/store.js';
import type { Batch } from './durable.js';
import { type Row, rowOf } from './workspace.js';

const BATCH = 500;

async function* inBatches<T>(items: AsyncIterable<T>): AsyncGenerator<T[]> {
  let batch: T[] = [];
  for await (const item of items) {
    if (batch.push(item) < BATCH) continue;
    yield batch;
    batch = [];
  }
  if (batch.length > 0) yield batch;
}

/** All that a store holds, in an order that is the same for every kind of store. */
export async function* contentsOf(store: Store): AsyncGenerator<Batch> {
  for (const kind of KINDS) {
    for await (const records of inBatches(eachRecord(store, kind))) {
      yield { rows: records.map((record): Row => rowOf(kind, record.id, record)), links: [] };
    }
  }
  for await (const links of inBatches(eachLink(store))) {
    // Each store numbers the positions itself; only their order is carried over.
    yield { rows: [], links: links.map(({ position, ...link }): AuditLink => link) };
  }
}

/** Counts and hashes contents, so that two stores can be compared without holding either in memory. */
export class Tally {
  records = 0;
  links = 0;
  readonly #hash = createHash('sha256');

  static async of(store: Store): Promise<Tally> {
    const tally = new Tally();
    for await (const batch of contentsOf(store)) tally.add(batch);
    return tally;
  }

  add({ rows, links }: Batch): void {
    this.records += rows.length;
    this.links += links.length;
    for (const { kind, body } of rows) this.#hash.update(JSON.stringify([kind, body]));
    for (const { plan, seq, origin, entry, hash } of links) {
      this.#hash.update(JSON.stringify([plan, seq, origin, entry, hash]));
    }
  }

  equals(other: Tally): boolean {
    return this.#hash.copy().digest().equals(other.#hash.copy().digest());
  }
}
