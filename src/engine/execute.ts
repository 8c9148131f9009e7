import { apply } from '../core/apply.js';
import type { Decision, Scope } from '../core/decision.js';
import { isAudited } from '../core/events.js';
import type { PlanReference } from '../core/plans/lineage.js';
import type { RecordKey, State, Write } from '../core/state.js';
import type { Task } from '../core/tasks/task.js';
import { appendToTrail } from './audit/chain.js';
import { type Context, scopeOf } from './context.js';
import type { ClaimQuery, Transaction } from './store.js';
import { mayEndWaits, wakeWaiters } from './waiting.js';

export function writeAll(transaction: Transaction, writes: readonly Write[]): void {
  for (const { kind, id, record } of writes) {
    if (record) transaction.put(kind, record);
    else transaction.remove(kind, id);
  }
}

/**
 * The one way to change state: load it, decide, and write the events, all in one transaction. `load` names the
 * records that the decision expects to touch, or the tasks to claim for it. `decide` may run more than once.
 */
export async function execute<T>(
  context: Context,
  load: RecordKey[] | ClaimQuery<'task'>,
  decide: (scope: Scope, state: State, claimed: readonly Task[]) => Decision<T>,
): Promise<T> {
  function run(transaction: Transaction, claimed: readonly Task[] = []): Decision<T> {
    const decision = decide(scopeOf(context), transaction, claimed);
    for (const event of decision.events) {
      writeAll(transaction, apply(transaction, event));
      if (isAudited(event)) appendToTrail(transaction, event);
    }
    return decision;
  }
  const { store, observe } = context;
  const { outcome, events } = await (Array.isArray(load)
    ? store.transact(load, run)
    : store.claim(load, run));
  if (observe) for (const event of events) observe(event);
  if (events.some(mayEndWaits)) wakeWaiters(store);
  return outcome;
}

export const planKey = (id: string): RecordKey => ({ kind: 'plan', id });

export function planKeys({ plan, parent, under }: PlanReference): RecordKey[] {
  return [plan, ...(under ?? (parent === undefined ? [] : [parent]))].map(planKey);
}
