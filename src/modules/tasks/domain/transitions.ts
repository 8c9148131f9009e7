import { amend } from '../../../core/amend.js';
import type { Json } from '../../../core/json.js';
import { accept, type Outcome, refuse } from '../../../core/refusal.js';
import type { Task, TaskFailure } from './task.js';

const FIRST_BACK_OFF_MILLISECONDS = 500;
const LONGEST_BACK_OFF_MILLISECONDS = 60_000;
const DEPENDENCY_FAILED = 'dependency_failed';

export const hasEnded = ({ status }: Task): boolean => status !== 'queued' && status !== 'running';
const isLost = (task: Task): boolean => hasEnded(task) && task.status !== 'completed';

/** A change that every dependant must be told of, including those that were told of an earlier one. */
function announce(task: Task, change: Partial<Task>): Task {
  return amend(task, { lease: undefined, wait: undefined, told: 0, ...change });
}

export function complete(task: Task, now: number, result: Json, truncated?: boolean): Task {
  return announce(task, { status: 'completed', completed_at: now, result, truncated, error: undefined });
}

export function fail(task: Task, { code, message, cause }: TaskFailure): Task {
  return announce(task, { status: 'failed', error: { code, message, cause } });
}

/** Puts a running task back. Its attempt is not counted, as nothing went wrong with it. */
export function putBack(task: Task, wait?: Task['wait'], why?: TaskFailure): Task {
  const error = why && { code: why.code, message: why.message };
  return { ...task, status: 'queued', attempts: task.attempts - 1, lease: undefined, wait, error };
}

/** After a transient fault a task is tried again, until it has used its attempts. */
export function tryAgain(task: Task, error: TaskFailure, now: number, afterMilliseconds?: number): Task {
  const attempts = task.attempts - (task.attempts_forgiven ?? 0);
  if (attempts >= (task.lease?.max_attempts ?? 0)) return fail(task, error);
  const backOff = Math.min(FIRST_BACK_OFF_MILLISECONDS * 2 ** (attempts - 1), LONGEST_BACK_OFF_MILLISECONDS);
  const pause = afterMilliseconds ?? backOff;
  return {
    ...task,
    status: 'queued',
    lease: undefined,
    error,
    wait: pause > 0 ? { for: 'retry', until: now + pause } : undefined,
  };
}

export function cancel(task: Task): Outcome<Task> {
  if (task.status === 'cancelled') return accept(task);
  if (hasEnded(task))
    return refuse(
      'conflict',
      `The task "${task.id}" has already ${task.status}, so there is nothing to cancel.`,
    );
  return accept(
    announce(task, { status: 'cancelled', error: undefined, abandoned: task.lease ?? task.abandoned }),
  );
}

function failFor(task: Task, dependency: Task): Task {
  const { id, status, error } = dependency;
  // A failure that came down a chain is named once, at its root.
  if (error?.code === DEPENDENCY_FAILED) {
    const cause = error.cause ?? error.message;
    const message = `It depends on "${id}", which could not run. ${cause}`;
    return fail(task, { code: DEPENDENCY_FAILED, message, cause });
  }
  const message = `The cause is that "${id}" ${status === 'cancelled' ? 'was cancelled.' : `failed: ${error?.message}`}`;
  return fail(task, { code: DEPENDENCY_FAILED, message });
}

type Lookup = (id: string) => Task | undefined;

/** What a caller may do to a task: `cancel` or `retry`. */
export type TaskChange = (task: Task, find: Lookup) => Outcome<Task>;

function lostDependency(task: Task, find: Lookup): Task | undefined {
  return task.depends_on.map(find).find((dependency) => dependency && isLost(dependency));
}

function requeue(task: Task): Task {
  const wait = task.abandoned && { for: 'retry' as const, until: task.abandoned.expires_at };
  return announce(task, { status: 'queued', error: undefined, attempts_forgiven: task.attempts, wait });
}

export function retry(task: Task, find: Lookup): Outcome<Task> {
  if (!isLost(task))
    return refuse(
      'conflict',
      `The task "${task.id}" is ${task.status}. Only one that failed or was cancelled can be retried.`,
    );
  const lost = lostDependency(task, find);
  if (!lost) return accept(requeue(task));
  const message = `The task "${task.id}" depends on "${lost.id}", which is ${lost.status}. Retry that one first.`;
  return refuse('conflict', message);
}

/** What becomes of `task` when it is told of a dependency's present state. Completion is told only once. */
export function follow(task: Task, dependency: Task, find: Lookup): Task {
  if (isLost(dependency)) return task.status === 'queued' ? failFor(task, dependency) : task;
  const counted = dependency.status === 'completed' ? { ...task, unmet: task.unmet - 1 } : task;
  if (task.error?.code !== DEPENDENCY_FAILED) return counted;
  const lost = lostDependency(task, find);
  return lost ? failFor(counted, lost) : requeue(counted);
}
