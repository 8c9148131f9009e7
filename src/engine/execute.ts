import { apply } from '../core/apply.js';
import type { Decision, Scope } from '../core/decision.js';
import { type DomainEvent, isAudited } from '../core/events.js';
import { consequencesOf } from '../modules/notify/domain/consequences.js';
import type { PlanReference } from '../core/plans/lineage.js';
import type { Kind, RecordKey, Records, State, Write } from '../core/state.js';
import { appendToTrail } from './audit/chain.js';
import { type Context, scopeOf } from './context.js';
import { newId } from './ids.js';
import type { ClaimQuery, Transaction } from './store.js';
import { mayEndWaits, wakeWaiters } from './waiting.js';

export function writeAll(transaction: Transaction, writes: readonly Write[]): void {
  for (const { kind, id, record } of writes) {
    if (record) transaction.put(kind, record);
    else transaction.remove(kind, id);
  }
}

/**
 * How a use case changes state: load it, decide, and write the events, all in one transaction. `load` names the
 * records that the decision expects to touch, or the records to claim for it. `decide` may run more than once.
 */
export async function execute<T, K extends Kind = 'task'>(
  context: Context,
  load: RecordKey[] | ClaimQuery<K>,
  decide: (scope: Scope, state: State, claimed: readonly Records[K][]) => Decision<T>,
): Promise<T> {
  // Each run of the decision must give its messages the same ids, or a shared store could never lock them.
  const messageIds: string[] = [];
  function run(transaction: Transaction, claimed: readonly Records[K][] = []): Decision<T> {
    const scope = scopeOf(context);
    const decision = decide(scope, transaction, claimed);
    const applied: DomainEvent[] = [];
    let messages = 0;
    const nextId = (): string => (messageIds[messages++] ??= newId('msg'));
    function record(event: DomainEvent): void {
      writeAll(transaction, apply(transaction, event));
      if (isAudited(event)) appendToTrail(transaction, event);
      applied.push(event);
      for (const next of consequencesOf(scope, transaction, event, nextId)) record(next);
    }
    for (const event of decision.events) record(event);
    return { outcome: decision.outcome, events: applied };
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
