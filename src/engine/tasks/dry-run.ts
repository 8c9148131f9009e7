import { checkCall } from '../../core/calls/admit.js';
import { type Dollars, dollars, money } from '../../core/money.js';
import { accept, type Outcome } from '../../core/refusal.js';
import { route } from '../../core/routing/route.js';
import { planOf, type Task } from '../../core/tasks/task.js';
import { openCallState } from '../calls/admit.js';
import type { Context } from '../context.js';
import type { Transaction } from '../store.js';
import { batchOf, type Tasks } from './add.js';
import { checkBatch } from './check-batch.js';
import { callRequestFor, failureOf, type TaskTerms } from './request.js';

export interface TaskForecast {
  readonly id: string;
  readonly model: string | null;
  readonly source: string;
  readonly blocked: boolean;
  /** Why it is blocked, or `consent_required` for one that would wait. */
  readonly code: string | null;
  readonly reason: string;
  /** Of one attempt. Null when the model has no price. */
  readonly worst_case: Dollars | null;
}

export interface DryRun {
  /** The tasks that would be new. */
  readonly tasks: readonly TaskForecast[];
  readonly blocked: number;
  /** Null when any task's is. */
  readonly worst_case: Dollars | null;
}

function forecast(
  context: Context,
  transaction: Transaction,
  task: Task,
  terms: TaskTerms,
  lost: string | undefined,
): TaskForecast {
  const priced = callRequestFor(task, terms);
  // A policy with no provider at all is for a worker with a runner of its own, which needs none.
  const request =
    context.policy.providers.size > 0 ? priced : { ...priced, needs: { ...priced.needs, api: undefined } };
  const { chosen_model: model, source, reason } = route(context.policy, request);
  const routed = { id: task.id, model, source, reason };
  const blocked = (code: string, why: string): TaskForecast => ({
    ...routed,
    blocked: true,
    code,
    reason: why,
    worst_case: '0.00',
  });
  if (lost !== undefined) return blocked('dependency_failed', `It depends on "${lost}", which cannot run.`);

  const opened = openCallState(context, transaction, request);
  const admitted = opened.ok
    ? (opened.value.refused ?? checkCall(context.policy, request, opened.value.state))
    : opened;
  if (!admitted.ok && admitted.error.code === 'budget_held') {
    return {
      ...routed,
      blocked: false,
      code: 'budget_held',
      worst_case: String(admitted.error.details?.worst_case),
    };
  }
  if (!admitted.ok) return blocked(failureOf(admitted.error).code, admitted.error.message);
  const { amount, unconsented } = admitted.value;
  return {
    ...routed,
    blocked: false,
    code: unconsented.length > 0 ? 'consent_required' : null,
    worst_case: amount === null ? null : dollars(amount),
  };
}

/** What a batch would do, through the same checks as a real run. Each task is judged alone, and nothing is written. */
export async function dryRunTasks(
  context: Context,
  tasks: Tasks,
  terms: TaskTerms,
): Promise<Outcome<DryRun>> {
  const batch = batchOf(context, tasks);
  if (!batch.ok) return batch;
  const planKeys = batch.value.drafts.map(({ task }) => ({ kind: 'plan' as const, id: planOf(task) }));
  return context.store.transact([...batch.value.keys, ...planKeys], (transaction) => {
    const checked = checkBatch(context, transaction, batch.value);
    if (!checked.ok) return checked;
    const forecasts = new Map<string, TaskForecast>();
    const isLost = (id: string): boolean =>
      forecasts.get(id)?.blocked ??
      ['failed', 'cancelled'].includes(transaction.get('task', id)?.status ?? '');
    for (const task of checked.value.fresh)
      forecasts.set(task.id, forecast(context, transaction, task, terms, task.depends_on.find(isLost)));

    const all = [...new Set(checked.value.ids)].flatMap((id) => forecasts.get(id) ?? []);
    const total = all.reduce((sum, { worst_case }) => sum + money(worst_case ?? '0'), 0n);
    const priced = all.every(({ worst_case }) => worst_case !== null);
    return accept({
      tasks: all,
      blocked: all.filter(({ blocked }) => blocked).length,
      worst_case: priced ? dollars(total) : null,
    });
  });
}
