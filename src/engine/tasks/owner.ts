// What only the holder of a task's lease may do: renew it, and record how the attempt ended.
import type { Json } from '../../core/json.js';
import type { Refusal } from '../../core/refusal.js';
import type { Task, TaskFailure } from '../../core/tasks/task.js';
import { complete, fail, putBack, tryAgain } from '../../core/tasks/transitions.js';
import { decideSettlement, holdKeys } from '../calls/settle.js';
import type { Context } from '../context.js';
import type { Transaction } from '../store.js';
import type { Claim } from './claim.js';
import { dependantKeys, saveTask, taskKey } from './dependants.js';
import { afterRefusal } from './waiting.js';

/** How an attempt ended. */
export type RunEnd =
  | {
      readonly kind: 'completed';
      readonly result: Json;
      readonly truncated?: boolean;
      readonly model?: string;
    }
  | { readonly kind: 'transient'; readonly error: TaskFailure; readonly after_milliseconds?: number }
  | { readonly kind: 'final'; readonly error: TaskFailure }
  | { readonly kind: 'refused'; readonly refusal: Refusal }
  | { readonly kind: 'interrupted' };

function owned(transaction: Transaction, claimed: Task): Task | undefined {
  const task = transaction.get('task', claimed.id);
  return task?.lease && task.lease.token === claimed.lease?.token ? task : undefined;
}

/** False once the task is no longer this owner's: it was cancelled, or taken over. */
export function renewLease({ store, clock }: Context, { task: claimed, request }: Claim): Promise<boolean> {
  return store.transact([taskKey(claimed.id)], (transaction) => {
    const task = owned(transaction, claimed);
    if (!task?.lease) return false;
    transaction.put('task', {
      ...task,
      lease: { ...task.lease, expires_at: clock.now() + request.hold_seconds * 1000 },
    });
    return true;
  });
}

function afterRun(transaction: Transaction, task: Task, end: RunEnd, now: number): Task {
  switch (end.kind) {
    case 'completed': {
      const { decision } = task;
      const fellBack = decision && end.model !== undefined && end.model !== decision.model;
      const reason = `"${decision?.model}" was unavailable, so its fallback "${end.model}" ran.`;
      return complete(
        fellBack ? { ...task, decision: { ...decision, model: end.model, reason } } : task,
        end.result,
        end.truncated,
      );
    }
    case 'transient':
      return tryAgain(task, end.error, now, end.after_milliseconds);
    case 'final':
      return fail(task, end.error);
    case 'refused':
      return afterRefusal(transaction, task, end.refusal, now);
    case 'interrupted':
      return putBack(task);
  }
}

/** Records an attempt's end, and gives the task; or nothing, when a stale owner's result is refused. */
export function finishTask(
  context: Context,
  { task: claimed, request, admitted: { hold } }: Claim,
  end: RunEnd,
): Promise<Task | undefined> {
  // A call to a provider settles its own hold. Any other runner's is for nothing, and ends here.
  const settles = request.worst_case !== undefined;
  const keys = [taskKey(claimed.id), ...dependantKeys(claimed), ...(settles ? holdKeys(hold) : [])];
  return context.store.transact(keys, (transaction) => {
    if (settles)
      decideSettlement(context, transaction, hold.id, { cost: '0.00', failed: end.kind !== 'completed' });
    const stored = transaction.get('task', claimed.id);
    // The cancelled run is over now, so a retry need not wait for its lease.
    if (stored?.abandoned && stored.abandoned.token === claimed.lease?.token)
      transaction.put('task', { ...stored, abandoned: undefined, wait: undefined });
    const task = owned(transaction, claimed);
    return task && saveTask(transaction, afterRun(transaction, task, end, context.clock.now()));
  });
}
