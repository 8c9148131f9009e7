import { isOwnTrail, refuseOwnTrail } from './audit/own-trails.js';
import type { Plan } from './plans/plan.js';
import { refuse, type Refused } from './refusal.js';
import type { Caller, Role } from './caller.js';

export const OPERATORS: readonly Role[] = ['operator'];
/** Those who make calls, use tools and add tasks, within the plans that they reach. */
export const WORKERS: readonly Role[] = ['agent', 'operator'];

/** A caller with no role holds the store, and so may do anything. */
export function hasRole({ role }: Caller, roles: readonly Role[]): boolean {
  return role === undefined || roles.includes(role);
}

export function isAgent({ role }: Caller): boolean {
  return role === 'agent';
}

/** Whether the caller is believed when it says that its user confirmed, or will be asked. */
export function speaksForUser(caller: Caller): boolean {
  return hasRole(caller, OPERATORS) || caller.speaks_for_user === true;
}

/** Whether the caller may see and use a session, task or approval that `owner` made. */
export function reaches(caller: Caller, owner: string | undefined): boolean {
  return isAgent(caller) ? owner === caller.name : hasRole(caller, WORKERS);
}

/** Whether the caller may see a plan and act in it. */
export function reachesPlan(caller: Caller, plan: Plan): boolean {
  if (isOwnTrail(plan.id)) return false;
  if (caller.plan === undefined) return reaches(caller, plan.owner);
  return (
    plan.id === caller.plan || (plan.owner === caller.name && (plan.ancestors ?? []).includes(caller.plan))
  );
}

export function refusePlan({ name, plan: own }: Caller, id: string): Refused {
  if (isOwnTrail(id)) return refuseOwnTrail(id);
  return refuse(
    'forbidden',
    own === undefined
      ? `The plan "${id}" is not this key's: "${name}" reaches only the plans that it was first to use. Choose another plan id.`
      : `The key "${name}" acts only in the plan "${own}" and the children that it opens. To open a child, give it a new id and name its parent.`,
  );
}
