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
    const message = 'Only an agent key can be bound to a plan. Leave the plan out, or use the role agent.';
    return decided(refuse('invalid_request', message));
  }
  const earlier = latestKey(state, name);
  if (earlier && earlier.revoked_at === undefined) {
    const message = `There is a key named "${name}" already. Revoke it first, or choose another name.`;
    return decided(refuse('conflict', message));
  }
  const key = { ...given, created_at: now };
  return decided(accept(key), { type: 'key_created', key });
}

// The name is not repeated, as it may be the key itself, pasted by mistake.
export const noSuchKey = (): Refused =>
  refuse('not_found', 'There is no key of that name. "key list" shows the names.');

/** A suspension can be undone, and a revocation cannot. */
export type KeyChange = 'suspend' | 'resume' | 'revoke';

export function decideKeyChange(
  { now }: Scope,
  state: State,
  name: string,
  change: KeyChange,
): Decision<Outcome<AccessKey>> {
  const found = latestKey(state, name);
  if (!found) return decided(noSuchKey());
  if (change !== 'revoke' && found.revoked_at !== undefined)
    return decided(refuse('conflict', `The key "${name}" was revoked, which is final. Create a new one.`));
  const { revoked_at = now, suspended_at = now } = found;
  const changes = { revoke: { revoked_at }, suspend: { suspended_at }, resume: { suspended_at: undefined } };
  const key = { ...found, ...changes[change] };
  return decided(accept(key), { type: 'key_changed', key });
}
