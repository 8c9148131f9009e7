import { setImmediate } from 'node:timers/promises';
import type { Kind, RecordKey, Records } from '../core/state.js';
import { indexesOf } from '../engine/indexes.js';
import { type ClaimQuery, type Store, StoreUnavailableError, type Transaction } from '../engine/store.js';
import { isInRange, type Workspace } from './workspace.js';

/** One call of `transact` or `claim`. */
export interface StoreJob {
  readonly keys: readonly RecordKey[];
  readonly claim?: ClaimQuery<Kind>;
  /** `found` has the ids that the store found for `claim`. */
  readonly decide: (transaction: Transaction, found: readonly string[]) => unknown;
}

export type JobResult = PromiseSettledResult<unknown>;

/** An earlier job of the group may have taken a record that was found, so each is looked at again. */
function claimJob<K extends Kind>(
  query: ClaimQuery<K>,
  decide: (transaction: Transaction, records: Records[K][]) => unknown,
): StoreJob {
  const { kind, index, limit } = query;
  return {
    keys: [],
    claim: { ...query, keysOf: (record) => query.keysOf(record as Records[K]) },
    decide(transaction, found) {
      const records = found.flatMap<Records[K]>((id) => transaction.get(kind, id) ?? []);
      const left = records.filter((record) => isInRange(indexesOf(kind, record)[index], query));
      return decide(transaction, left.slice(0, limit));
    },
  };
}

/** Each job's claim, with its limit raised by what earlier jobs of the group will take from the same place. */
export function claimsOf(jobs: readonly StoreJob[]): [StoreJob, ClaimQuery<Kind>][] {
  const taken = new Map<string, number>();
  return jobs.flatMap((job) => {
    if (!job.claim) return [];
    const place = JSON.stringify([job.claim.kind, job.claim.index, job.claim.after]);
    const limit = (taken.get(place) ?? 0) + job.claim.limit;
    taken.set(place, limit);
    return [[job, { ...job.claim, limit }]];
  });
}

/** A decision that throws fails alone, and the rest of its group goes on. */
export function runJobs(
  workspace: Workspace,
  jobs: readonly StoreJob[],
  found: ReadonlyMap<StoreJob, readonly string[]>,
): JobResult[] {
  return jobs.map((job) => {
    try {
      return {
        status: 'fulfilled',
        value: workspace.run((transaction) => job.decide(transaction, found.get(job) ?? [])),
      };
    } catch (reason) {
      return { status: 'rejected', reason };
    }
  });
}

interface Waiting {
  readonly job: StoreJob;
  readonly resolve: (value: unknown) => void;
  readonly reject: (reason: unknown) => void;
}

const LARGEST_GROUP = 1000;

/** Commits the transactions that arrive together as one, so that they share one wait for the disk. */
export class GroupCommit {
  readonly #commit: (jobs: readonly StoreJob[]) => Promise<JobResult[]>;
  readonly #gather: () => Promise<void>;
  readonly #waiting: Waiting[] = [];
  #draining: Promise<void> | undefined;
  #closed = false;

  /** `gather` is the wait in which a group forms. */
  constructor(
    commit: (jobs: readonly StoreJob[]) => Promise<JobResult[]>,
    gather: () => Promise<void> = setImmediate,
  ) {
    this.#commit = commit;
    this.#gather = gather;
  }

  readonly transact: Store['transact'] = (keys, decide) => this.#submit({ keys, decide });
  readonly claim: Store['claim'] = (query, decide) => this.#submit(claimJob(query, decide));

  /** Resolves only once the group is durable. */
  #submit<T>(job: StoreJob): Promise<T> {
    if (this.#closed) return Promise.reject(new StoreUnavailableError('The store is closed.'));
    return new Promise<T>((resolve, reject) => {
      this.#waiting.push({ job, resolve: resolve as Waiting['resolve'], reject });
      this.#draining ??= this.#drain();
    });
  }

  async #drain(): Promise<void> {
    while (this.#waiting.length > 0) {
      await this.#gather();
      const group = this.#waiting.splice(0, LARGEST_GROUP);
      try {
        for (const [index, result] of (await this.#commit(group.map(({ job }) => job))).entries()) {
          if (result.status === 'fulfilled') group[index]?.resolve(result.value);
          else group[index]?.reject(result.reason);
        }
      } catch (error) {
        for (const { reject } of group) reject(error);
      }
    }
    this.#draining = undefined;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#draining;
  }
}
