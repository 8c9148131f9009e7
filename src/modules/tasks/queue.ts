import { type SortKeys, timeKey } from '../../engine/indexes.js';

/**
 * The index of every task that needs more work, so that one read says whether the queue is drained.
 * Finished tasks, and those that wait for dependencies, are not in it, so they cost a claim nothing.
 */
export const OPEN_TASKS = 'open';

/** The first word of a sort key: due to run, due at a time, in line for held money, or with dependants still to tell. */
type Section = 'ready' | 'timed' | 'held' | 'untold';

/** One section of the index; for `timed`, optionally only what is due by `now`. */
export function section(name: Section, now?: number): { index: string; after: string; before: string } {
  return {
    index: OPEN_TASKS,
    after: name,
    before: now === undefined ? `${name}0` : `${name}/${timeKey(now + 1)}`,
  };
}

/** The tasks that wait for one plan's or one budget's held money. */
export function lineFor(limit: string): ReturnType<typeof section> {
  return { index: OPEN_TASKS, after: `held/${limit}/`, before: `held/${limit}0` };
}

/** Whether a task with these sort keys is work for an idle worker. */
export function isWorkForWorkers(keys: SortKeys): boolean {
  return /^(ready|untold)\//.test(keys[OPEN_TASKS] ?? '');
}
