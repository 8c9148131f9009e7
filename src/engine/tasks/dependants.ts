import type { RecordKey } from '../../core/state.js';
import type { Task } from '../../core/tasks/task.js';
import { follow } from '../../core/tasks/transitions.js';
import type { Transaction } from '../store.js';

// A task may have any number of dependants, and no transaction should have to lock them all.
const TOLD_AT_ONCE = 500;

export const taskKey = (id: string): RecordKey => ({ kind: 'task', id });

export function dependantKeys({ dependants }: Task, from = 0): RecordKey[] {
  return dependants.slice(from, from + TOLD_AT_ONCE).map(taskKey);
}

/** Saves a task, telling its next dependants of its state. It stays in the queue until all have been told. */
export function saveTask(transaction: Transaction, task: Task): Task {
  const next = dependantKeys(task, task.told);
  const saved = next.length === 0 ? task : { ...task, told: task.told + next.length };
  transaction.put('task', saved);
  const find = (id: string): Task | undefined => transaction.get('task', id);
  for (const { id } of next) {
    const dependant = find(id);
    const after = dependant && follow(dependant, saved, find);
    if (after && after !== dependant) transaction.put('task', after);
  }
  return saved;
}
