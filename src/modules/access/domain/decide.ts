import { KEYS_TRAIL } from '../../../core/audit/own-trails.js';
import { refuseUnknownBudget } from '../../../core/calls/spend-limit.js';
import { decided, type Decision, type Scope, stamp } from '../../../core/decision.js';
import { refuseUndeclaredLabel } from '../../../core/labels.js';
import { accept, type Outcome, refuse, type Refused } from '../../../core/refusal.js';
import type { State } from '../../../core/state.js';
import type { AccessKey } from './key.js';
import type { KeyEvent } from './module.js';

export function latestKey(state: State, name: string): AccessKey | undefined {
  const id = state.get('key_pointer', name)?.key;
  return id === undefined ? undefined : state.get('key', id);
}

/** The entry leaves out the key's id, which is the hash of its secret. */
function audited(
  scope: Scope,
  done: 'created' | 'suspended' | 'resumed' | 'revoked',
  key: AccessKey,
): KeyEvent {
  const { name, role, budget, plan, labels, speaks_for_user, made_by } = key;
  return {
    ...stamp(scope, KEYS_TRAIL),
    type: `key_${done}`,
    result: 'allowed',
    reason: `The ${role} key "${name}" was ${done}.`,
    facts: { key: name, role, budget, plan, labels, speaks_for_user, made_by },
    key,
  };
}

export function decideNewKey(
  scope: Scope,
  state: State,
  given: Omit<AccessKey, 'created_at' | 'made_by'>,
): Decision<Outcome<AccessKey>> {
  const { policy, caller, now } = scope;
  const { name, role, budget, plan } = given;
  const refused =
    refuseUnknownBudget(policy, budget, 'invalid_request') ?? refuseUndeclaredLabel(policy, given.labels);
  if (refused) return decided(refused);
  if (plan !== undefined && role !== 'agent') {
    const message = 'Only an agent key can be bound to a plan. Leave the plan out, or use the role agent.';
    return decided(refuse('invalid_request', message));
  }
  if (given.speaks_for_user && role === 'observer')
    return decided(refuse('invalid_request', 'An observer key confirms nothing. Use the role agent.'));
  const earlier = latestKey(state, name);
  if (earlier && earlier.revoked_at === undefined) {
    const message = `There is a key named "${name}" already. Revoke it first, or choose another name.`;
    return decided(refuse('conflict', message));
  }
  // Whoever holds the store can answer under any name, so the keys that they make stand alone.
  const made_by = caller.role && [...new Set([caller.name, ...(caller.made_by ?? [])])];
  const key = { ...given, ...(made_by && { made_by }), created_at: now };
  return decided(accept(key), audited(scope, 'created', key));
}

// The name is not repeated, as it may be the key itself, pasted by mistake.
export const noSuchKey = (): Refused =>
  refuse('not_found', 'There is no key of that name. "key list" shows the names.');

/** A suspension can be undone, and a revocation cannot. */
export type KeyChange = 'suspend' | 'resume' | 'revoke';

export function decideKeyChange(
  scope: Scope,
  state: State,
  name: string,
  change: KeyChange,
): Decision<Outcome<AccessKey>> {
  const found = latestKey(state, name);
  if (!found) return decided(noSuchKey());
  if (change !== 'revoke' && found.revoked_at !== undefined)
    return decided(refuse('conflict', `The key "${name}" was revoked, which is final. Create a new one.`));
  const { done, field, time } = (
    {
      revoke: { done: 'revoked', field: 'revoked_at', time: found.revoked_at ?? scope.now },
      suspend: { done: 'suspended', field: 'suspended_at', time: found.suspended_at ?? scope.now },
      resume: { done: 'resumed', field: 'suspended_at', time: undefined },
    } as const
  )[change];
  if (found[field] === time) return decided(accept(found));
  const key = { ...found, [field]: time };
  return decided(accept(key), audited(scope, done, key));
}
