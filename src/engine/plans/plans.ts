import { reachesPlan } from '../../core/access/permissions.js';
import type { Dollars } from '../../core/money.js';
import { decideResume, decideStop, reachablePlan } from '../../core/plans/decide.js';
import type { Guardrails } from '../../core/plans/guardrails.js';
import type { Plan } from '../../core/plans/plan.js';
import { accept, type Outcome } from '../../core/refusal.js';
import { sweep } from '../calls/lease.js';
import type { Context } from '../context.js';
import { execute, planKey } from '../execute.js';
import { checkId } from '../input.js';
import { eachRecord } from '../store.js';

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

/** The plan as it stands, after expired holds have been charged. */
export async function findPlan(context: Context, id: string): Promise<Outcome<Plan>> {
  const checked = checkId('plan', id);
  if (!checked.ok) return checked;
  await sweep(context);
  return reachablePlan(context.caller, id, await context.store.get('plan', id));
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

export async function stopPlan(context: Context, id: string): Promise<Outcome<PlanView>> {
  const checked = checkId('plan', id);
  const stopped = checked.ok
    ? await execute(context, [planKey(id)], (scope, state) => decideStop(scope, state, id))
    : checked;
  return stopped.ok ? showPlan(context, id) : stopped;
}

export async function resumePlan(context: Context, id: string): Promise<void> {
  await execute(context, [planKey(id)], (scope, state) => decideResume(scope, state, id));
}
