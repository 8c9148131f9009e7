import type { Kind, RecordKey, Records } from '../core/state.js';
import { indexesOf } from '../engine/indexes.js';
import type { ClaimQuery, Transaction } from '../engine/store.js';
import type { Job } from './group-commit.js';
import { LAST_TEXT, parseRecord } from './workspace.js';

/** The part of a shelf that a job takes its records from. */
export interface Picking {
  readonly kind: Kind;
  readonly shelf: string;
  readonly after: string;
  readonly before: string;
  readonly limit: number;
  readonly keysOf: (body: string) => readonly RecordKey[];
}

/** A claim as a job. An earlier job of its group may have taken a record, so each is looked at again. */
export function claimJob<K extends Kind>(
  query: ClaimQuery<K>,
  decide: (transaction: Transaction, records: Records[K][]) => unknown,
): Job {
  const { kind, index: shelf, after = '', before = LAST_TEXT, limit } = query;
  function isStillThere(record: Records[K] | undefined): record is Records[K] {
    const place = record && indexesOf(kind, record)[shelf];
    return place !== undefined && place > after && place < before;
  }
  return {
    keys: [],
    picking: { kind, shelf, after, before, limit, keysOf: (body) => query.keysOf(parseRecord<K>(body)) },
    decide: (transaction, ids) =>
      decide(
        transaction,
        ids
          .map((id) => transaction.get(kind, id))
          .filter(isStillThere)
          .slice(0, limit),
      ),
  };
}

/** Each job's picking, widened by what earlier jobs of the group will take from the same place. */
export function pickingsOf(jobs: readonly Job[]): Map<Job, Picking> {
  const taken = new Map<string, number>();
  const pickings = new Map<Job, Picking>();
  for (const job of jobs) {
    if (!job.picking) continue;
    const { kind, shelf, after, limit } = job.picking;
    const place = JSON.stringify([kind, shelf, after]);
    taken.set(place, (taken.get(place) ?? 0) + limit);
    pickings.set(job, { ...job.picking, limit: taken.get(place) ?? limit });
  }
  return pickings;
}
