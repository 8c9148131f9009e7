import { statusOf } from '../../core/approvals/approval.js';
import type { Task } from '../../core/tasks/task.js';
import { fail, tryAgain } from '../../core/tasks/transitions.js';
import type { Context } from '../context.js';
import type { Transaction } from '../store.js';
import { dependantKeys, saveTask } from './dependants.js';
import { lineFor, OPEN_TASKS, section } from './queue.js';

const AT_ONCE = 100;

/** Tells some more dependants of their dependencies' states, and gives the tasks that had news. */
export function tellDependants({ store }: Context): Promise<Task[]> {
  const keysOf = (task: Task): ReturnType<typeof dependantKeys> => dependantKeys(task, task.told);
  return store.claim({ kind: 'task', ...section('untold'), limit: AT_ONCE, keysOf }, (transaction, tasks) =>
    // An earlier one's news may have changed a later one.
    tasks.map((task) => saveTask(transaction, transaction.get('task', task.id) ?? task)),
  );
}

function whenDue(transaction: Transaction, task: Task, now: number): Task {
  if (task.lease) {
    return tryAgain(
      task,
      { code: 'lease_expired', message: 'Its worker stopped renewing the lease, and is taken for dead.' },
      now,
      0,
    );
  }
  const approval =
    task.wait?.approval === undefined ? undefined : transaction.get('approval', task.wait.approval);
  if (approval?.status !== 'pending' || statusOf(approval, now) !== 'expired')
    return { ...task, wait: undefined };
  return fail(task, {
    code: task.error?.code ?? 'confirmation_required',
    message: `Nobody answered the approval ${approval.id} before it expired.`,
  });
}

/** Takes back the tasks of dead workers, and ends the waits that are over. */
export function wakeDueTasks({ store, clock }: Context): Promise<Task[]> {
  const now = clock.now();
  return store.claim(
    { kind: 'task', ...section('timed', now), limit: AT_ONCE, keysOf: () => [] },
    (transaction, tasks) => tasks.map((task) => saveTask(transaction, whenDue(transaction, task, now))),
  );
}

/** When the next lease or wait ends, if there is one. */
export async function nextDue({ store }: Context): Promise<number | undefined> {
  const [task] = await store.list('task', { ...section('timed'), limit: 1 });
  return task?.lease?.expires_at ?? task?.wait?.until;
}

const LINES_AT_ONCE = 20;

/** The next purses, after the given one, that have tasks in line. One read for each, however long its line. */
export async function pursesWithLines({ store }: Context, after: string | undefined): Promise<string[]> {
  const purses: string[] = [];
  for (let last = after; purses.length < LINES_AT_ONCE;) {
    const [task] = await store.list('task', {
      ...section('held'),
      ...(last && { after: lineFor(last).before }),
      limit: 1,
    });
    last = task?.wait?.purse;
    if (last === undefined) break;
    purses.push(last);
  }
  return purses;
}

export async function isDrained({ store }: Context): Promise<boolean> {
  return (await store.list('task', { index: OPEN_TASKS, limit: 1 })).length === 0;
}
