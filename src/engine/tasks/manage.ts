import { isAgent } from '../../core/access/reach.js';
import { accept, type Outcome, refuse } from '../../core/refusal.js';
import type { TaskStatus } from '../../core/tasks/status.js';
import { type Task, type TaskView, viewTask } from '../../core/tasks/task.js';
import { cancel, retry } from '../../core/tasks/transitions.js';
import type { Context } from '../context.js';
import { checkId } from '../input.js';
import { eachRecord, type Transaction } from '../store.js';
import { saveTask, taskKey } from './dependants.js';
import { tellDependants } from './upkeep.js';

const reaches = ({ caller }: Context, task: Task): boolean => !isAgent(caller) || task.owner === caller.name;

function reachable(context: Context, id: string, task: Task | undefined): Outcome<Task> {
  if (!task) return refuse('not_found', `There is no task "${id}". "task list" shows those that exist.`);
  return reaches(context, task) ? accept(task) : refuse('forbidden', `The task "${id}" is another key's.`);
}

async function withTask(
  context: Context,
  id: string,
  decide: (task: Task, transaction: Transaction) => Outcome<Task>,
): Promise<Outcome<TaskView>> {
  const checked = checkId('task', id);
  if (!checked.ok) return checked;
  return context.store.transact([taskKey(id)], (transaction) => {
    const task = reachable(context, id, transaction.get('task', id));
    if (!task.ok) return task;
    const after = decide(task.value, transaction);
    if (!after.ok) return after;
    return accept(viewTask(after.value === task.value ? task.value : saveTask(transaction, after.value)));
  });
}

/** Carries a change down to every dependant, since there may be no worker to do it. */
async function toldToAll(context: Context, changing: Promise<Outcome<TaskView>>): Promise<Outcome<TaskView>> {
  const outcome = await changing;
  while (outcome.ok && (await tellDependants(context)).length > 0);
  return outcome;
}

/** It takes no lock, since a claim passes over a task that is locked. */
export async function showTask(context: Context, id: string): Promise<Outcome<TaskView>> {
  const checked = checkId('task', id);
  const task = checked.ok ? reachable(context, id, await context.store.get('task', id)) : checked;
  return task.ok ? accept(viewTask(task.value)) : task;
}

export function cancelTask(context: Context, id: string): Promise<Outcome<TaskView>> {
  return toldToAll(context, withTask(context, id, cancel));
}

export function retryTask(context: Context, id: string): Promise<Outcome<TaskView>> {
  return toldToAll(
    context,
    withTask(context, id, (task, transaction) => retry(task, (other) => transaction.get('task', other))),
  );
}

export interface TaskFilter {
  readonly status?: TaskStatus;
  /** Reads them all before giving the first. Otherwise they come by id, a page at a time. */
  readonly oldest_first?: boolean;
}

export async function* listTasks(
  context: Context,
  { status, oldest_first }: TaskFilter = {},
): AsyncGenerator<TaskView> {
  const gathered: Task[] = [];
  for await (const task of eachRecord(context.store, 'task')) {
    if (!reaches(context, task) || (status ?? task.status) !== task.status) continue;
    if (oldest_first) gathered.push(task);
    else yield viewTask(task);
  }
  yield* gathered.sort((a, b) => (a.order < b.order ? -1 : 1)).map(viewTask);
}
