import type { Dollars } from '../core/money.js';
import type { Guardrails } from '../core/plans/guardrails.js';
import type { Plan } from '../core/plans/plan.js';
import { accept, type Outcome, refuse } from '../core/refusal.js';
import type { Context } from './context.js';
import { checkId } from './input.js';
import { eachRecord } from './store.js';

export interface PlanView {
  readonly id: string;
  readonly guardrails: Guardrails | null;
  readonly steps: number;
  readonly spent: Dollars;
  readonly held: Dollars;
  readonly audit_entries: number;
}

function viewPlan({ id, guardrails, counters, held, trail }: Plan): PlanView {
  return {
    id,
    guardrails,
    steps: counters.steps,
    spent: counters.spent,
    held,
    audit_entries: trail.visible_count,
  };
}

export async function findPlan({ store }: Context, id: string): Promise<Outcome<Plan>> {
  const checked = checkId('plan', id);
  if (!checked.ok) return checked;
  const plan = await store.get('plan', id);
  return plan
    ? accept(plan)
    : refuse('not_found', `There is no plan "${id}" in this store. "plan list" shows those that exist.`);
}

export async function showPlan(context: Context, id: string): Promise<Outcome<PlanView>> {
  const plan = await findPlan(context, id);
  return plan.ok ? accept(viewPlan(plan.value)) : plan;
}

export async function* listPlans({ store }: Context): AsyncGenerator<PlanView> {
  for await (const plan of eachRecord(store, 'plan')) yield viewPlan(plan);
}
