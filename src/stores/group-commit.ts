import type { RecordKey } from '../core/state.js';
import { type Store, StoreUnavailableError, type Transaction } from '../engine/store.js';
import { claimJob, type Picking } from './claims.js';
import type { Workspace } from './workspace.js';

export interface Job {
  readonly keys: readonly RecordKey[];
  readonly picking?: Picking;
  /** `picked` has the ids that the store found for `picking`. */
  readonly decide: (transaction: Transaction, picked: readonly string[]) => unknown;
}

export type JobResult = PromiseSettledResult<unknown>;

/** A decision that throws fails alone, and the rest of its group goes on. */
export function runJobs(
  workspace: Workspace,
  jobs: readonly Job[],
  picked: ReadonlyMap<Job, readonly string[]>,
): JobResult[] {
  return jobs.map((job) => {
    try {
      return {
        status: 'fulfilled',
        value: workspace.run((transaction) => job.decide(transaction, picked.get(job) ?? [])),
      };
    } catch (reason) {
      return { status: 'rejected', reason };
    }
  });
}

interface Waiting {
  readonly job: Job;
  readonly resolve: (value: unknown) => void;
  readonly reject: (reason: unknown) => void;
}

const LARGEST_GROUP = 1000;

/** Commits the transactions that arrive together as one, so that they share one wait for the disk. */
export class GroupCommit {
  readonly #commit: (jobs: readonly Job[]) => Promise<JobResult[]>;
  readonly #waiting: Waiting[] = [];
  #draining: Promise<void> | undefined;
  #closed = false;

  constructor(commit: (jobs: readonly Job[]) => Promise<JobResult[]>) {
    this.#commit = commit;
  }

  readonly transact: Store['transact'] = (keys, decide) => this.#submit({ keys, decide });
  readonly claim: Store['claim'] = (query, decide) => this.#submit(claimJob(query, decide));

  /** Resolves only once the group is durable. */
  #submit<T>(job: Job): Promise<T> {
    if (this.#closed) return Promise.reject(new StoreUnavailableError('The store is closed.'));
    return new Promise<T>((resolve, reject) => {
      this.#waiting.push({ job, resolve: resolve as Waiting['resolve'], reject });
      this.#draining ??= this.#drain();
    });
  }

  async #drain(): Promise<void> {
    while (this.#waiting.length > 0) {
      await new Promise((resolve) => setImmediate(resolve));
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
