// What concerns no plan is audited under these ids. Each chain is stored as a plan's is, so it is verified,
// exported, pruned and copied with the rest, but nobody can list it as a plan or act in it.
import { refuse, type Refused } from '../refusal.js';

export const KEYS_TRAIL = 'holdpoint:keys';
export const POLICY_TRAIL = 'holdpoint:policy';

export const isOwnTrail = (id: string): boolean => id === KEYS_TRAIL || id === POLICY_TRAIL;

export function refuseOwnTrail(id: string): Refused {
  const message = `"${id}" is Holdpoint's own audit trail, which "audit export" shows. For a plan, choose another id.`;
  return refuse('forbidden', message);
}
