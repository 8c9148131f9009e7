import { refuseUnknownBudget } from '../../../core/calls/spend-limit.js';
import { decided, type Decision, type Scope } from '../../../core/decision.js';
import { refuseUndeclaredLabel } from '../../../core/labels.js';
import { accept, type Outcome, refuse, type Refused } from '../../../core/refusal.js';
import type { State } from '../../../core/state.js';
import type { AccessKey } from './key.js';

function latestKey(state: State, name: string): AccessKey | undefined {
  const id = state.get('key_pointer', name)?.key;
  return id === undefined ? undefined : state.get('key', id);
}

export function isSuspended(state: State, name: string): boolean {
  return latestKey(state, name)?.suspended_at !== undefined;
}

export function decideNewKey(
  { policy, now }: Scope,
  state: State,
  given: Omit<AccessKey, 'created_at'>,
): Decision<Outcome<AccessKey>> {
  const { name, role, budget, plan } = given;
  const refused =
    refuseUnknownBudget(policy, budget, 'invalid_request') ?? refuseUndeclaredLabel(policy, given.labels);
  if (refused) return decided(refused);
  if (plan !== undefined && role !== 'agent') {
    return decided(
      refuse(
        'invalid_request',
        'Only an agent key can be bound to a plan. Leave the plan out, or use the role agent.',
      ),
    );
  }
  const earlier = latestKey(state, name);
  if (earlier && earlier.revoked_at === undefined) {
    return decided(
      refuse('conflict', `There is a key named "${name}" already. Revoke it first, or choose another name.`),
    );
  }
  const key = { ...given, created_at: now };
  return decided(accept(key), { type: 'key_created', key });
}

// The name is not repeated, as it may be the key itself, pasted by mistake.
export const noSuchKey = (): Refused =>
  refuse('not_found', 'There is no key of that name. "key list" shows the names.');

export function decideRevocation({ now }: Scope, state: State, name: string): Decision<Outcome<AccessKey>> {
  const found = latestKey(state, name);
  if (!found) return decided(noSuchKey());
  const key = { ...found, revoked_at: found.revoked_at ?? now };
  return decided(accept(key), { type: 'key_changed', key });
}

/** Suspends a key, or resumes it. Unlike a revocation, that can be undone. */
export function decideSuspension(
  { now }: Scope,
  state: State,
  name: string,
  suspended: boolean,
): Decision<Outcome<AccessKey>> {
  const found = latestKey(state, name);
  if (!found) return decided(noSuchKey());
  if (found.revoked_at !== undefined)
    return decided(refuse('conflict', `The key "${name}" was revoked, which is final. Create a new one.`));
  const key = { ...found, suspended_at: suspended ? (found.suspended_at ?? now) : undefined };
  return decided(accept(key), { type: 'key_changed', key });
}
