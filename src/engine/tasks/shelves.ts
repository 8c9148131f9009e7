import { HIGHEST_PRIORITY, type Task } from '../../core/tasks/task.js';
import { type Shelving, timeRank } from '../shelving.js';

/**
 * Every task that needs anything more is on this one shelf, so one read says whether the queue is drained.
 * Finished tasks, and those that wait for dependencies, are not, so they cost a claim nothing.
 */
export const OPEN_TASKS = 'open';

/** The first word of a rank: due to run, due at a time, or with dependants still to tell. */
type Section = 'ready' | 'timed' | 'untold';

export function shelveTask(task: Task): Shelving | undefined {
  const at = (section: Section, rank: string): Shelving => ({
    shelf: OPEN_TASKS,
    rank: `${section}/${rank}/${task.order}`,
  });
  if (task.lease) return at('timed', timeRank(task.lease.expires_at));
  if (task.told < task.dependants.length) return at('untold', '');
  if (task.status !== 'queued' || task.unmet > 0) return undefined;
  if (task.wait) return at('timed', timeRank(task.wait.until));
  return at('ready', String(HIGHEST_PRIORITY - task.priority).padStart(10, '0'));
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
  return kind === 'task' && rank !== null && !rank.startsWith('timed/');
}
