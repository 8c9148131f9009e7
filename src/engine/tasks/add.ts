import { isAgent } from '../../core/access/reach.js';
import { accept, type Outcome, refuse } from '../../core/refusal.js';
import { type Task, type TaskView, viewTask } from '../../core/tasks/task.js';
import { hasEnded } from '../../core/tasks/transitions.js';
import type { Context } from '../context.js';
import { openLineage } from '../lineage.js';
import type { Transaction } from '../store.js';
import { type Batch, readBatch, type TaskLine } from './batch.js';
import { checkBatch, type CheckedBatch } from './check-batch.js';
import { saveTask } from './dependants.js';

/** Marks tasks that were read from a file, and so know their own lines. */
export class TaskFile {
  readonly lines: readonly TaskLine[];

  constructor(lines: readonly TaskLine[]) {
    this.lines = lines;
  }
}

export type Tasks = readonly unknown[] | TaskFile;

export function batchOf(context: Context, tasks: Tasks): Outcome<Batch> {
  if (tasks instanceof TaskFile) return readBatch(context, tasks.lines);
  if (!Array.isArray(tasks))
    return refuse('invalid_request', 'The tasks must be a list. Put a single one in [ ].');
  return readBatch(
    context,
    tasks.map((value: unknown, index) => ({ line: index + 1, value })),
  );
}

function writeBatch(context: Context, transaction: Transaction, { fresh, pointers }: CheckedBatch): void {
  for (const [id, task] of pointers) transaction.put('task_pointer', { id, task });
  const added = new Map<string, string[]>();
  for (const task of fresh) {
    const unmet = task.depends_on.filter((id) => transaction.get('task', id)?.status !== 'completed');
    for (const id of unmet) {
      if (!added.has(id)) added.set(id, []);
      added.get(id)?.push(task.id);
    }
    transaction.put('task', { ...task, unmet: unmet.length });
    const claimed =
      task.plan_id !== undefined &&
      isAgent(context.caller) &&
      openLineage(context, transaction, { plan: task.plan_id });
    if (claimed && claimed.ok) transaction.put('plan', claimed.value[0]);
  }
  const ended: Task[] = [];
  for (const [id, newcomers] of added) {
    const dependency = transaction.get('task', id);
    if (!dependency) continue;
    // Only an end is news. One that has failed already tells its new dependants at once.
    const upToDate = !hasEnded(dependency) && dependency.told === dependency.dependants.length;
    const grown = {
      ...dependency,
      dependants: dependency.dependants.concat(newcomers),
      told: dependency.told + (upToDate ? newcomers.length : 0),
    };
    transaction.put('task', grown);
    if (hasEnded(grown)) ended.push(grown);
  }
  for (const { id } of ended) {
    const current = transaction.get('task', id);
    if (current) saveTask(transaction, current);
  }
}

/** Adds a checked batch inside a transaction: all of it, or none. */
function decideBatch(context: Context, transaction: Transaction, batch: Batch): Outcome<TaskView[]> {
  const checked = checkBatch(context, transaction, batch);
  if (!checked.ok) return checked;
  writeBatch(context, transaction, checked.value);
  return accept(checked.value.ids.flatMap((id) => transaction.get('task', id) ?? []).map(viewTask));
}

export async function addTasks(context: Context, tasks: Tasks): Promise<Outcome<TaskView[]>> {
  const batch = batchOf(context, tasks);
  return batch.ok
    ? context.store.transact(batch.value.keys, (transaction) =>
        decideBatch(context, transaction, batch.value),
      )
    : batch;
}
