import { type Lineage, newPlan, type Plan } from '../../core/plans/plan.js';
import type { Store } from '../store.js';

/** A plan and its ancestors as they are stored, for a reader outside a transaction. */
export async function lineageOf(store: Store, plan: Plan): Promise<Lineage> {
  const ancestors = (plan.ancestors ?? []).map(async (id) => (await store.get('plan', id)) ?? newPlan(id));
  return [plan, ...(await Promise.all(ancestors))];
}

/** Whether it, or an ancestor, was stopped. */
export async function isStopped(store: Store, plan: Plan): Promise<boolean> {
  return (await lineageOf(store, plan)).some(({ stopped }) => stopped);
}
