import type { RecordKey } from '../engine/records.js';
import { StoreUnavailableError, type Transaction } from '../engine/store.js';
import type { Workspace } from './workspace.js';

export interface Job {
  readonly keys: readonly RecordKey[];
  readonly decide: (transaction: Transaction) => unknown;
}

export type JobResult = PromiseSettledResult<unknown>;

/** A decision that throws fails alone, and the rest of its group goes on. */
export function runJobs(workspace: Workspace, jobs: readonly Job[]): JobResult[] {
  return jobs.map(({ decide }) => {
    try {
      return { status: 'fulfilled', value: workspace.run(decide) };
    } catch (reason) {
      return { status: 'rejected', reason };
    }
  });
}

interface Waiting extends Job {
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

  /** Resolves only once the group is durable. */
  transact<T>(keys: readonly RecordKey[], decide: (transaction: Transaction) => T): Promise<T> {
    if (this.#closed) return Promise.reject(new StoreUnavailableError('The store is closed.'));
    return new Promise<T>((resolve, reject) => {
      this.#waiting.push({ keys, decide, resolve: resolve as Waiting['resolve'], reject });
      this.#draining ??= this.#drain();
    });
  }

  async #drain(): Promise<void> {
    while (this.#waiting.length > 0) {
      await new Promise((resolve) => setImmediate(resolve));
      const group = this.#waiting.splice(0, LARGEST_GROUP);
      try {
        for (const [index, result] of (await this.#commit(group)).entries()) {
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
