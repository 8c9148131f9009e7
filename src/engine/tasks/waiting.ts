import type { Approval } from '../../core/approvals/approval.js';
import type { Refusal } from '../../core/refusal.js';
import type { Task } from '../../core/tasks/task.js';
import { fail, putBack } from '../../core/tasks/transitions.js';
import { fingerprintOf } from '../ids.js';
import type { Transaction } from '../store.js';
import { failureOf } from './request.js';

const HELD_MONEY_MILLISECONDS = 1000;

/** Names the plan or budget whose held money is in the way, if the refusal says. */
export function purseOf({ code, details }: Refusal): string | undefined {
  return code === 'budget_held' && details
    ? fingerprintOf([details.plan, details.budget]).slice(0, 16)
    : undefined;
}

/** A refusal ends a running task, unless it is one that clears: held money, or an approval. */
export function afterRefusal(transaction: Transaction, task: Task, refusal: Refusal, now: number): Task {
  if (refusal.code === 'budget_held')
    return putBack(
      task,
      { for: 'money', until: now + HELD_MONEY_MILLISECONDS, purse: purseOf(refusal) },
      refusal,
    );
  const approval =
    refusal.approval_id === undefined ? undefined : transaction.get('approval', refusal.approval_id);
  if (!approval || approval.status === 'denied') return fail(task, failureOf(refusal));
  // The answer may have come while the runner was still returning.
  if (approval.status !== 'pending')
    return putBack(task, { for: 'approval', until: now + HELD_MONEY_MILLISECONDS }, refusal);
  transaction.put('approval', { ...approval, tasks: [...(approval.tasks ?? []), task.id] });
  return putBack(task, { for: 'approval', until: approval.expires_at, approval: approval.id }, refusal);
}

/** Lets the tasks that wait for an approval go on after a grant, and fails them after a denial. */
export function releaseWaitingTasks(
  transaction: Transaction,
  { id, status, action, tasks = [] }: Approval,
): void {
  for (const task of tasks.map((taskId) => transaction.get('task', taskId))) {
    if (task?.wait?.approval !== id) continue;
    const denied = { code: 'forbidden', message: `An operator denied "${action}".` };
    transaction.put('task', status === 'denied' ? fail(task, denied) : { ...task, wait: undefined });
  }
}
