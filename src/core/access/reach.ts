import type { Plan } from '../plans/plan.js';
import { type Refused, refuse } from '../refusal.js';
import type { Caller } from './key.js';

export function isAgent({ role }: Caller): boolean {
  return role === 'agent';
}

/** Whether the caller may see and act in a plan as it stands. */
export function reachesPlan(caller: Caller, plan: Plan): boolean {
  if (!isAgent(caller) && caller.plan === undefined) return true;
  if (caller.plan === undefined) return plan.owner === caller.name;
  return (
    plan.id === caller.plan || (plan.owner === caller.name && (plan.ancestors ?? []).includes(caller.plan))
  );
}

export function refusePlan({ name, plan: own }: Caller, id: string): Refused {
  return refuse(
    'forbidden',
    own === undefined
      ? `The plan "${id}" is not this key's: "${name}" reaches only the plans that it was first to use. Choose another plan id.`
      : `The key "${name}" acts only in the plan "${own}" and the children that it opens. To open a child, give it a new id and name its parent.`,
  );
}

export function reachesSession(caller: Caller, session: { readonly owner?: string }): boolean {
  return !isAgent(caller) || session.owner === caller.name;
}
