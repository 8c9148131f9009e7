import type { Caller } from '../caller.js';
import { isAgent } from '../permissions.js';
import { fingerprintOf } from '../hash.js';
import { isMapping } from '../json.js';
import type { State } from '../state.js';
import { type Approval, type ApprovalPointer, stillStands } from './approval.js';

// An operator's denial of a guarded model, found by its plan or by the key that asked, whatever the warnings were.

const pointerId = (holder: 'plan' | 'key', name: string, model: unknown): string =>
  fingerprintOf(['denied_model', holder, name, model]);

/** None unless the approval is a denial of a model. */
export function deniedModelPointers(approval: Approval): ApprovalPointer[] {
  const { status, rule, arguments: given, plan, requested_by } = approval;
  if (status !== 'denied' || !rule.startsWith('guards.') || !isMapping(given)) return [];
  const ids = [pointerId('plan', plan, given.model), pointerId('key', requested_by, given.model)];
  return ids.map((id) => ({ id, approval: approval.id }));
}

/** Whether a denial of this model stands for one of these plans, or for the agent key that is asking. */
export function isModelDenied(
  { caller, now }: { readonly caller: Caller; readonly now: number },
  state: State,
  plans: readonly string[],
  model: string,
): boolean {
  const ids = plans.map((plan) => pointerId('plan', plan, model));
  if (isAgent(caller)) ids.push(pointerId('key', caller.name, model));
  return ids.some((id) => {
    const pointer = state.get('approval_pointer', id);
    const approval = pointer && state.get('approval', pointer.approval);
    return approval?.status === 'denied' && stillStands(approval, now);
  });
}
