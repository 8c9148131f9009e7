import { isAgent, reachesPlan, refusePlan } from '../core/access/reach.js';
import { amend } from '../core/amend.js';
import { howToRaise } from '../core/limits.js';
import { type Lineage, mapLineage, newPlan, type Plan } from '../core/plans/plan.js';
import { accept, type Outcome, refuse, type Refused } from '../core/refusal.js';
import type { RecordKey } from '../core/state.js';
import type { Context } from './context.js';
import type { Transaction } from './store.js';

/** The plan that a request is for. The first request may name a parent, and that link is for good. */
export interface PlanReference {
  readonly plan: string;
  readonly parent?: string;
  /** The request named no plan, so it is a plan by itself under an id that was just made. */
  readonly alone?: boolean;
}

export function planKeys({ plan, parent }: PlanReference): RecordKey[] {
  return (parent === undefined ? [plan] : [plan, parent]).map((id) => ({ kind: 'plan', id }));
}

/** A plan id that is seen for the first time gets the policy's guardrails. */
export function planOrNew({ policy }: Context, transaction: Transaction, id: string): Plan {
  return transaction.get('plan', id) ?? amend(newPlan(id, policy.guardrails), { guardrails_copied: true });
}

export function readLineage(
  context: Context,
  transaction: Transaction,
  [own = '', ...ancestors]: readonly string[],
): Lineage {
  return [
    planOrNew(context, transaction, own),
    ...ancestors.map((id) => planOrNew(context, transaction, id)),
  ];
}

function refuseParent({ id, ancestors }: Plan, parent: string): Refused {
  const [actual] = ancestors ?? [];
  const fact =
    parent === id
      ? 'cannot be its own parent'
      : actual
        ? `is a child of "${actual}" already`
        : 'has already been used without a parent, by itself or by a child';
  return refuse('conflict', `The plan "${id}" ${fact}. For a child of "${parent}", use a new plan id.`);
}

/** A plan's first use fixes its ancestors, and gives it to the agent that made that use. */
function usePlan(
  { caller }: Context,
  transaction: Transaction,
  plan: Plan,
  ancestors: readonly string[],
  alone = false,
): Outcome<Plan> {
  if (plan.ancestors) return reachesPlan(caller, plan) ? accept(plan) : refusePlan(caller, plan.id);
  if (!isAgent(caller)) return accept(amend(plan, { ancestors }));
  const claimed = amend(plan, { ancestors, owner: caller.name });
  const reserved = !alone && plan.id !== caller.plan && transaction.get('plan_reservation', plan.id);
  return !reserved && reachesPlan(caller, claimed) ? accept(claimed) : refusePlan(caller, plan.id);
}

/** A plan and its ancestors, if the caller may act in it, linking a new child to its parent. The caller saves them. */
export function openLineage(
  context: Context,
  transaction: Transaction,
  { plan, parent, alone }: PlanReference,
): Outcome<Lineage> {
  const stored = planOrNew(context, transaction, plan);
  if (parent === plan) return refuseParent(stored, parent);
  const adopter =
    parent === undefined || stored.ancestors
      ? undefined
      : usePlan(context, transaction, planOrNew(context, transaction, parent), []);
  if (adopter && !adopter.ok) return adopter;
  const above = adopter ? [adopter.value.id, ...(adopter.value.ancestors ?? [])] : [];
  const deepest = context.limits.plan_depth;
  if (above.length > deepest) {
    return refuse(
      'too_large',
      `The plan "${plan}" would have more than ${deepest} ancestors. ${howToRaise('plan_depth')}`,
    );
  }

  const own = usePlan(context, transaction, stored, above, alone);
  if (!own.ok) return own;
  const { ancestors = [] } = own.value;
  if (parent !== undefined && ancestors[0] !== parent) return refuseParent(stored, parent);
  return accept([
    own.value,
    ...ancestors.map((id) =>
      adopter && id === parent ? adopter.value : planOrNew(context, transaction, id),
    ),
  ]);
}

/** `max_seconds` counts from the first work that was allowed. */
export function started(lineage: Lineage, now: number): Lineage {
  return mapLineage(lineage, (plan) =>
    plan.started_at === undefined ? amend(plan, { started_at: now }) : plan,
  );
}

/** Saves the ancestors, and gives the plan itself, which is saved with its audit entry. */
export function saveAncestors(transaction: Transaction, [own, ...ancestors]: Lineage): Plan {
  for (const plan of ancestors) if (plan !== transaction.get('plan', plan.id)) transaction.put('plan', plan);
  return own;
}
