import type { Plan } from './plans/plan.js';
import { refuse, type Refused } from './refusal.js';
import type { Caller, Role } from './caller.js';

const OPERATORS: readonly Role[] = ['operator'];
const WORKERS: readonly Role[] = ['agent', 'operator'];

/** The roles that may do each thing. An action that has an RPC method bears that method's name. */
const PERMISSIONS = {
  /** Calls, tools, sessions and tasks, within the plans that the caller reaches. */
  work: WORKERS,
  upload: ['observer', 'operator'],
  console: OPERATORS,
  metrics: OPERATORS,
  keys: OPERATORS,
  webhooks: OPERATORS,
  /** Starting a plan through a gate, whose grants may exceed the policy's guardrails. */
  preflight: OPERATORS,
  'plan.load': OPERATORS,
  'plan.set': OPERATORS,
  'approval.grant': OPERATORS,
  'approval.deny': OPERATORS,
  'audit.verify': OPERATORS,
  'audit.heads': OPERATORS,
  'audit.export': OPERATORS,
  'audit.refusals': OPERATORS,
  'store.prune': OPERATORS,
  // These take the caller's word for what a call cost, and an agent's word must not count.
  'call.admit': OPERATORS,
  'call.settle': OPERATORS,
  'call.release': OPERATORS,
  'call.renew': OPERATORS,
  'charge.list': OPERATORS,
  'charge.correct': OPERATORS,
  'budget.list': OPERATORS,
  spend: OPERATORS,
} satisfies Record<string, readonly Role[]>;

export type Permission = keyof typeof PERMISSIONS;

export function rolesFor(action: Permission): readonly Role[] {
  return PERMISSIONS[action];
}

export function refuseRole({ role }: Caller, action: Permission): Refused | undefined {
  const roles = rolesFor(action);
  if (role === undefined || roles.includes(role)) return undefined;
  return refuse(
    'forbidden',
    `An ${role} key may not do this with ${action}. Use an ${roles.join(' or ')} key.`,
  );
}

export function isAgent({ role }: Caller): boolean {
  return role === 'agent';
}

/** Whether the caller may see and use a session, task or approval that `owner` made. */
export function reaches(caller: Caller, owner: string | undefined): boolean {
  return isAgent(caller) ? owner === caller.name : !refuseRole(caller, 'work');
}

/** Whether the caller may see a plan and act in it. */
export function reachesPlan(caller: Caller, plan: Plan): boolean {
  if (caller.plan === undefined) return reaches(caller, plan.owner);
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
