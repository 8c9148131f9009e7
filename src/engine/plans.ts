import { reachesPlan, refusePlan } from '../core/access/reach.js';
import type { Dollars } from '../core/money.js';
import type { Guardrails } from '../core/plans/guardrails.js';
import type { Plan } from '../core/plans/plan.js';
import { accept, type Outcome, refuse } from '../core/refusal.js';
import { recordDecision } from './audit/chain.js';
import type { Context } from './context.js';
import { checkId } from './input.js';
import { planKeys } from './lineage.js';
import { eachRecord } from './store.js';
import { sweep } from './sweep.js';

export interface PlanView {
  readonly id: string;
  readonly parent: string | null;
  /** Whether it, or an ancestor, was stopped. */
  readonly stopped: boolean;
  readonly guardrails: Guardrails | null;
  readonly steps: number;
  readonly tool_calls: number;
  readonly spent: Dollars;
  readonly held: Dollars;
  readonly audit_entries: number;
}

/** Whether it, or an ancestor, was stopped. */
export async function isStopped({ store }: Context, plan: Plan): Promise<boolean> {
  const ancestors = await Promise.all((plan.ancestors ?? []).map((id) => store.get('plan', id)));
  return [plan, ...ancestors].some((each) => each?.stopped);
}

async function viewPlan(context: Context, plan: Plan): Promise<PlanView> {
  const { id, guardrails, counters, held, trail, ancestors = [] } = plan;
  return {
    id,
    parent: ancestors[0] ?? null,
    stopped: await isStopped(context, plan),
    guardrails,
    steps: counters.steps,
    tool_calls: counters.tool_calls,
    spent: counters.spent,
    held,
    audit_entries: trail.visible_count,
  };
}

/** The plan as it stands, with the holds of dead owners charged first. */
export async function findPlan(context: Context, id: string): Promise<Outcome<Plan>> {
  const checked = checkId('plan', id);
  if (!checked.ok) return checked;
  await sweep(context);
  const plan = await context.store.get('plan', id);
  if (plan && !reachesPlan(context.caller, plan)) return refusePlan(context.caller, id);
  return plan
    ? accept(plan)
    : refuse('not_found', `There is no plan "${id}" in this store. "plan list" shows those that exist.`);
}

export async function showPlan(context: Context, id: string): Promise<Outcome<PlanView>> {
  const plan = await findPlan(context, id);
  return plan.ok ? accept(await viewPlan(context, plan.value)) : plan;
}

export async function* listPlans(context: Context): AsyncGenerator<PlanView> {
  await sweep(context);
  for await (const plan of eachRecord(context.store, 'plan')) {
    if (reachesPlan(context.caller, plan)) yield await viewPlan(context, plan);
  }
}

/** Halts a plan and its children for good. Calls that are running finish, and are charged. */
export async function stopPlan(context: Context, id: string): Promise<Outcome<PlanView>> {
  const found = await findPlan(context, id);
  if (!found.ok) return found;
  const stopped = await context.store.transact(planKeys({ plan: id }), (transaction) => {
    const plan = transaction.get('plan', id) ?? found.value;
    const decision = {
      event: 'plan_stop',
      result: 'allowed',
      reason: 'The plan and its children were stopped.',
    } as const;
    return plan.stopped ? plan : recordDecision(context, transaction, { ...plan, stopped: true }, decision);
  });
  return accept(await viewPlan(context, stopped));
}
