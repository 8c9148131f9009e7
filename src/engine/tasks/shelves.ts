import { HIGHEST_PRIORITY, type Task } from '../../core/tasks/task.js';
import { type Shelving, timeRank } from '../shelving.js';

/**
 * Every task that needs anything more is on this one shelf, so one read says whether the queue is drained.
 * Finished tasks, and those that wait for dependencies, are not, so they cost a claim nothing.
 */
export const OPEN_TASKS = 'open';

/** The first word of a rank: due to run, due at a time, in line for held money, or with dependants still to tell. */
type Section = 'ready' | 'timed' | 'held' | 'untold';

export function shelveTask(task: Task): Shelving | undefined {
  const at = (section: Section, rank: string): Shelving => ({
    shelf: OPEN_TASKS,
    rank: `${section}/${rank}/${task.order}`,
  });
  if (task.lease) return at('timed', timeRank(task.lease.expires_at));
  if (task.told < task.dependants.length) return at('untold', '');
  if (task.status !== 'queued' || task.unmet > 0) return undefined;
  const priority = String(HIGHEST_PRIORITY - task.priority).padStart(10, '0');
  if (task.wait?.purse !== undefined) return at('held', `${task.wait.purse}/${priority}`);
  return task.wait ? at('timed', timeRank(task.wait.until)) : at('ready', priority);
}

/** One section of the shelf; for `timed`, optionally only what is due by `now`. */
export function section(name: Section, now?: number): { shelf: string; after: string; before: string } {
  return {
    shelf: OPEN_TASKS,
    after: name,
    before: now === undefined ? `${name}0` : `${name}/${timeRank(now + 1)}`,
  };
}

/** Whether a record that was just written is work for an idle worker. */
export function wakesWorkers({ kind, rank }: { kind: string; rank: string | null }): boolean {
  return kind === 'task' && rank !== null && /^(ready|untold)\//.test(rank);
}

/** The tasks that wait for one plan's or one budget's held money. */
export function lineFor(purse: string): ReturnType<typeof section> {
  return { shelf: OPEN_TASKS, after: `held/${purse}/`, before: `held/${purse}0` };
}
