import { setTimeout as sleep } from 'node:timers/promises';
import {
  type Kind,
  type RecordKey,
  type Records,
  type State,
  type Write,
  writeAll,
} from '../../core/state.js';
import type { Store, StoredLink } from '../../engine/store.js';

/** Takes what is about to be removed, and returns only once that is on the disk. */
export type Archive = (lines: readonly object[]) => Promise<void>;

/** What pruning does with one item. With no writes, the item stays. */
export interface Removal {
  readonly writes: readonly Write[];
  readonly links?: readonly StoredLink[];
}

/** A few items that are pruned in one transaction. */
export interface PruneStep<Item, Result extends Removal> {
  readonly items: readonly Item[];
  readonly keys: readonly RecordKey[];
  readonly decide: (state: State, item: Item) => Result;
  /** What the archive gets of these results. */
  readonly lines?: (results: readonly Result[]) => readonly object[];
  /** The part of an item that its result removes. Default: all of it. */
  readonly removed?: (item: Item, result: Result) => Item;
}

export interface PruneStepOptions {
  readonly archive?: Archive;
  readonly dry_run?: boolean;
  readonly signal?: AbortSignal;
}

/**
 * Runs pruning's transactions. Each decides afresh from the stored state, so it can be killed at any point, and
 * several processes can prune at once.
 */
export class PruneSteps {
  readonly #store: Store;
  readonly #options: PruneStepOptions;
  /** A dry run's checkpoints, from which its next step goes on. */
  readonly #imagined = new Map<string, Write>();

  constructor(store: Store, options: PruneStepOptions) {
    this.#store = store;
    this.#options = options;
  }

  #preview<Item, Result extends Removal>({
    items,
    keys,
    decide,
  }: PruneStep<Item, Result>): Promise<Result[]> {
    return this.#store.transact(keys, (transaction) => {
      const get = <K extends Kind>(kind: K, id: string): Records[K] | undefined =>
        ((kind === 'audit_checkpoint' ? this.#imagined.get(id)?.record : undefined) as
          Records[K] | undefined) ?? transaction.get(kind, id);
      return items.map((item) => decide({ get }, item));
    });
  }

  #commit<Item, Result extends Removal>({ items, keys, decide }: PruneStep<Item, Result>): Promise<Result[]> {
    return this.#store.transact(keys, (transaction) =>
      items.map((item) => {
        const result = decide(transaction, item);
        writeAll(transaction, result.writes);
        for (const link of result.links ?? []) transaction.removeLink(link);
        return result;
      }),
    );
  }

  /** Gives the results of what was removed, and of all that was looked at. */
  async run<Item, Result extends Removal>(
    step: PruneStep<Item, Result>,
  ): Promise<{ done: Result[]; seen: Result[] }> {
    const { archive, dry_run } = this.#options;
    const isDone = ({ writes }: Removal): boolean => writes.length > 0;
    if (step.items.length === 0) return { done: [], seen: [] };
    if (!dry_run && !(archive && step.lines)) {
      const seen = await this.#commit(step);
      return { done: seen.filter(isDone), seen };
    }

    const seen = await this.#preview(step);
    const due = seen.filter(isDone);
    if (dry_run) {
      for (const write of due.flatMap(({ writes }) => writes))
        if (write.kind === 'audit_checkpoint' && write.record) this.#imagined.set(write.id, write);
      return { done: due, seen };
    }
    if (due.length === 0) return { done: [], seen };
    await archive?.(step.lines?.(due) ?? []);
    // Only what the archive has may go, even if more has come due meanwhile.
    const items = step.items.flatMap((item, index) => {
      const result = seen[index];
      return result && isDone(result) ? [step.removed?.(item, result) ?? item] : [];
    });
    return { done: (await this.#commit({ ...step, items })).filter(isDone), seen };
  }

  /** Calls `page` until it says that it was the last, resting as long as each took, so that calls get their turn. */
  async repeat(page: () => Promise<'more' | 'last'>): Promise<void> {
    while (!this.#options.signal?.aborted) {
      const start = performance.now();
      if ((await page()) === 'last') return;
      await sleep(Math.min(performance.now() - start, 1000));
    }
  }
}
