import { type SortKeys, timeKey } from '../../../core/sort-keys.js';
import type { RecordKey } from '../../../core/state.js';
import { HIGHEST_PRIORITY, type Task } from './task.js';

/**
 * The index of every task that needs more work, so that one read says whether the queue is drained.
 * Finished tasks, and those that wait for dependencies, are not in it, so they cost a claim nothing.
 */
export const OPEN_TASKS = 'open';

/** The first word of a sort key: due to run, due at a time, in line for held money, or with dependants still to tell. */
type Section = 'ready' | 'timed' | 'held' | 'untold';

export function placeInQueue(task: Task): SortKeys {
  const at = (place: string): SortKeys => ({ [OPEN_TASKS]: `${place}/${task.order}` });
  if (task.lease) return at(`timed/${timeKey(task.lease.expires_at)}`);
  if (task.told < task.dependants.length) return at('untold/');
  if (task.status !== 'queued' || task.unmet > 0) return {};
  const priority = String(HIGHEST_PRIORITY - task.priority).padStart(10, '0');
  if (task.wait?.purse !== undefined) return at(`held/${task.wait.purse}/${priority}`);
  return at(task.wait ? `timed/${timeKey(task.wait.until)}` : `ready/${priority}`);
}

/** A stretch of the index. */
export interface QueuePart {
  readonly index: string;
  readonly after: string;
  readonly before: string;
}

/** One section of the index; for `timed`, optionally only what is due by `now`. */
export function section(name: Section, now?: number): QueuePart {
  return {
    index: OPEN_TASKS,
    after: name,
    before: now === undefined ? `${name}0` : `${name}/${timeKey(now + 1)}`,
  };
}

/** The tasks that wait for one plan's or one budget's held money. */
export function lineFor(limit: string): QueuePart {
  return { index: OPEN_TASKS, after: `held/${limit}/`, before: `held/${limit}0` };
}

/** Whether a task with these sort keys is work for an idle worker. */
export function isWorkForWorkers(keys: SortKeys): boolean {
  return /^(ready|untold)\//.test(keys[OPEN_TASKS] ?? '');
}

export const taskKey = (id: string): RecordKey => ({ kind: 'task', id });
