import { admitCall } from '../../core/calls/admit.js';
import type { CallRequest } from '../../core/calls/request.js';
import type { Json } from '../../core/json.js';
import type { Refusal } from '../../core/refusal.js';
import { route } from '../../core/routing/route.js';
import { planOf, type Task, type TaskFailure } from '../../core/tasks/task.js';
import { complete, fail, putBack, tryAgain } from '../../core/tasks/transitions.js';
import { budgetKeys } from '../budgets.js';
import { decideCall, openCallState } from '../calls/admit.js';
import { decideSettlement, holdKeys } from '../calls/settle.js';
import type { AdmittedCall } from '../calls/ticket.js';
import type { Context } from '../context.js';
import { fingerprintOf, newId } from '../ids.js';
import { planKeys } from '../lineage.js';
import type { RecordKey } from '../records.js';
import { resume } from '../resume.js';
import type { Transaction } from '../store.js';
import { dependantKeys, saveTask, taskKey } from './dependants.js';
import { callRequestFor, type TaskTerms } from './request.js';
import { section } from './shelves.js';
import { afterRefusal, purseOf } from './waiting.js';

export interface ClaimTerms extends TaskTerms {
  readonly max_attempts: number;
}

/** A task that a worker now owns, and whose call is admitted. */
export interface Claim {
  readonly task: Task;
  readonly request: CallRequest;
  readonly admitted: AdmittedCall;
}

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

/** A task that still does not fit beside the holds waits on in silence: its refusal is on record already. */
function staysInLine(context: Context, transaction: Transaction, task: Task, request: CallRequest): boolean {
  if (task.wait?.purse === undefined) return false;
  const opened = openCallState(context, transaction, request);
  const admitted = opened.ok ? admitCall(context.policy, request, opened.value.state) : opened;
  return !admitted.ok && purseOf(admitted.error) === task.wait.purse;
}

/**
 * Takes up to `limit` tasks, ready ones unless `from` says otherwise. Each one's claim, hold and audit entry commit together, and one that is
 * refused never reaches a runner: it is among `refused`, failed or waiting.
 */
export function claimTasks(
  context: Context,
  terms: ClaimTerms,
  limit: number,
  from = section('ready'),
): Promise<{ claims: Claim[]; refused: Task[] }> {
  const [token, approvalId] = [newId('hold'), newId('apr')];
  const suffix = ({ id }: Task): string => fingerprintOf(id).slice(0, 12);
  const keysOf = (task: Task): RecordKey[] => [
    ...planKeys({ plan: planOf(task) }),
    ...budgetKeys(context, task.budget),
    { kind: 'hold', id: token + suffix(task) },
  ];

  return context.store.claim({ kind: 'task', ...from, limit, keysOf }, (transaction, tasks) => {
    const [claims, refused, now] = [[] as Claim[], [] as Task[], context.clock.now()];
    for (const ready of tasks) {
      const request = callRequestFor(ready, terms);
      if (staysInLine(context, transaction, ready, request)) break;
      const wasRetried = ready.attempts > 0 && ready.attempts === ready.attempts_forgiven && !ready.wait;
      if (wasRetried && ready.plan_id === undefined) resume(context, transaction, request.plan);
      const { chosen_model: model, source, reason } = route(context.policy, request);
      const lease = { token, expires_at: now + terms.lease_seconds * 1000, max_attempts: terms.max_attempts };
      const task: Task = {
        ...ready,
        status: 'running',
        attempts: ready.attempts + 1,
        wait: undefined,
        abandoned: undefined,
        lease,
        decision: { model, source, reason },
      };
      const admitted = decideCall(context, transaction, request, {
        holdId: token + suffix(task),
        approvalId: approvalId + suffix(task),
      });
      if (admitted.ok) claims.push({ task: saveTask(transaction, task), request, admitted: admitted.value });
      else refused.push(saveTask(transaction, afterRefusal(transaction, task, admitted.error, now)));
    }
    return { claims, refused };
  });
}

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
