import type { Audited } from '../../../core/audit/event.js';
import type { Caller } from '../../../core/caller.js';
import type { Module } from '../../../core/module.js';
import { isAgent, refusePlan } from '../../../core/permissions.js';
import type { PlanReference } from '../../../core/plans/lineage.js';
import { keyOfRunPlan } from '../../../core/plans/runs.js';
import { refuse, type Refused } from '../../../core/refusal.js';
import { byExpiry } from '../../../core/sort-keys.js';
import { put, remove, type State } from '../../../core/state.js';
import type { AccessKey, KeyPointer, PlanReservation, SignIn } from './key.js';

/** What the trail says of a key: its name as `key`, and its terms. */
type KeyFacts = Omit<Caller, 'name'> & { readonly key: string };

export interface KeyEvent extends Audited<
  'key_created' | 'key_suspended' | 'key_resumed' | 'key_revoked',
  'allowed',
  KeyFacts
> {
  readonly key: AccessKey;
}

type AccessEvent =
  | KeyEvent
  | { readonly type: 'signed_in'; readonly signIn: SignIn }
  | { readonly type: 'signed_out'; readonly id: string };

declare module '../../../core/extensions.js' {
  interface ModuleRecords {
    key: AccessKey;
    key_pointer: KeyPointer;
    plan_reservation: PlanReservation;
    sign_in: SignIn;
  }
  interface ModuleEvents {
    access: AccessEvent;
  }
}

/** An agent that opened the plan of another key, or of that key's run, would lock that key out. */
function refuseOthersPlan(caller: Caller, state: State, { plan, alone }: PlanReference): Refused | undefined {
  if (!isAgent(caller) || alone || plan === caller.plan) return undefined;
  const key = keyOfRunPlan(plan) ?? caller.name;
  if (key !== caller.name && state.get('key_pointer', key))
    return refuse(
      'forbidden',
      `The plan "${plan}" is kept for a run of another key. Choose another plan id.`,
    );
  return state.get('plan_reservation', plan) && refusePlan(caller, plan);
}

export const access: Module<'key' | 'key_pointer' | 'plan_reservation' | 'sign_in', AccessEvent> = {
  records: {
    key: null,
    key_pointer: null,
    plan_reservation: null,
    sign_in: (signIn) => ({ kept: byExpiry(signIn) }),
  },
  apply: {
    key_created: ({ key }) => [
      put('key', key),
      put('key_pointer', { id: key.name, key: key.id }),
      ...(key.plan === undefined ? [] : [put('plan_reservation', { id: key.plan })]),
    ],
    key_suspended: ({ key }) => [put('key', key)],
    key_resumed: ({ key }) => [put('key', key)],
    key_revoked: ({ key }) => [put('key', key)],
    signed_in: ({ signIn }) => [put('sign_in', signIn)],
    signed_out: ({ id }) => [remove('sign_in', id)],
  },
  refuseNewPlan: refuseOthersPlan,
};
