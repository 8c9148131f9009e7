import { amend } from '../../core/amend.js';
import { checkCall } from '../../core/calls/admit.js';
import type { CallRequest } from '../../core/calls/request.js';
import { route } from '../../core/routing/route.js';
import type { RecordKey } from '../../core/state.js';
import { planOf, type Task } from '../../core/tasks/task.js';
import { budgetKeys } from '../budgets.js';
import { decideCall, openCallState } from '../calls/admit.js';
import type { AdmittedCall } from '../calls/ticket.js';
import type { Context } from '../context.js';
import { newId } from '../ids.js';
import { planKeys } from '../lineage.js';
import { resume } from '../resume.js';
import type { Transaction } from '../store.js';
import { saveTask } from './dependants.js';
import { section } from './queue.js';
import { callRequestFor, type TaskTerms } from './request.js';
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

/** A task that still does not fit beside the holds waits on in silence: its refusal is on record already. */
function staysInLine(context: Context, transaction: Transaction, task: Task, request: CallRequest): boolean {
  if (task.wait?.purse === undefined) return false;
  const opened = openCallState(context, transaction, request);
  const admitted = opened.ok ? checkCall(context.policy, request, opened.value.state) : opened;
  return !admitted.ok && purseOf(admitted.error) === task.wait.purse;
}

/**
 * Takes up to `limit` tasks, ready ones unless `from` says otherwise. Each one's claim, hold and audit entry
 * commit together, and one that is refused never reaches a runner: it is among `refused`, failed or waiting.
 */
export function claimTasks(
  context: Context,
  terms: ClaimTerms,
  limit: number,
  from = section('ready'),
): Promise<{ claims: Claim[]; refused: Task[] }> {
  const token = newId('hold');
  // The end of a task's order is random.
  const holdIdOf = ({ order }: Task): string => token + order.slice(-12);
  const keysOf = (task: Task): RecordKey[] => [
    ...planKeys({ plan: planOf(task) }),
    ...budgetKeys(context, task.budget),
    { kind: 'hold', id: holdIdOf(task), isNew: true },
  ];

  return context.store.claim({ kind: 'task', ...from, limit, keysOf }, (transaction, tasks) => {
    const [claims, refused, now] = [[] as Claim[], [] as Task[], context.clock.now()];
    for (const ready of tasks) {
      const request = callRequestFor(ready, terms);
      if (staysInLine(context, transaction, ready, request)) break;
      const wasRetried = ready.attempts > 0 && ready.attempts === ready.attempts_forgiven && !ready.wait;
      if (wasRetried && ready.plan_id === undefined) resume(context, transaction, request.plan);
      const lease = { token, expires_at: now + terms.lease_seconds * 1000, max_attempts: terms.max_attempts };
      const admitted = decideCall(context, transaction, request, holdIdOf(ready));
      const { chosen_model: model, source, reason } = route(context.policy, request);
      const task = amend(ready, {
        status: 'running',
        attempts: ready.attempts + 1,
        wait: undefined,
        abandoned: undefined,
        lease,
        decision: { model, source, reason },
      });
      if (admitted.ok) claims.push({ task: saveTask(transaction, task), request, admitted: admitted.value });
      else refused.push(saveTask(transaction, afterRefusal(transaction, task, admitted.error, now)));
    }
    return { claims, refused };
  });
}
