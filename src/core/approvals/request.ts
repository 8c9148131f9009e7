import { decided, type Decision, type Scope } from '../decision.js';
import { fingerprintOf } from '../hash.js';
import { stampOf } from '../policy.js';
import { refuse, type Refused } from '../refusal.js';
import type { State } from '../state.js';
import { type Approval, stillStands, WAITING_SECONDS } from './approval.js';

export interface ApprovalRequest extends Pick<Approval, 'plan' | 'action' | 'arguments' | 'rule'> {
  /** The id that a new approval would get. It is made outside, since a decision may run more than once. */
  readonly id: string;
  /** Tells apart equal actions that are requested together, as each needs its own grant. */
  readonly occurrence?: number;
  /** The plan was made for one call, so the next try has another plan, and only the caller is the same. */
  readonly alone?: boolean;
}

/** The approval that stands for this request, or else a new, pending one. */
function requestApproval(
  { caller, policy, now }: Scope,
  state: State,
  { occurrence = 0, alone, ...request }: ApprovalRequest,
): Decision<Approval> {
  const pointer = fingerprintOf([
    alone ? { caller: caller.name } : request.plan,
    request.rule,
    request.action,
    request.arguments,
    occurrence,
  ]);
  const latestId = state.get('approval_pointer', pointer)?.approval;
  const latest = latestId === undefined ? undefined : state.get('approval', latestId);
  if (latest && stillStands(latest, now)) return decided(latest);

  const approval: Approval = {
    ...request,
    policy: stampOf(policy),
    status: 'pending',
    requested_by: caller.name,
    requested_at: now,
    expires_at: now + WAITING_SECONDS * 1000,
  };
  return decided(approval, { type: 'approval_requested', approval, pointer });
}

export interface Grants {
  readonly approvals: readonly Approval[];
  /** Present unless every approval is granted. */
  readonly refused?: Refused;
}

/** Uses the grant of every request if all are granted. Otherwise it uses none, and requests those that are new. */
export function useGrants(
  scope: Scope,
  state: State,
  requests: readonly ApprovalRequest[],
  code: 'confirmation_required' | 'consent_required',
  describe: (approval: Approval) => string,
): Decision<Grants> {
  const requested = requests.map((request) => requestApproval(scope, state, request));
  const approvals = requested.map(({ outcome }) => outcome);
  const pending = approvals.filter(({ status }) => status === 'pending');
  const obstacle = approvals.find(({ status }) => status === 'denied') ?? pending[0];
  if (!obstacle)
    return {
      outcome: { approvals },
      events: approvals.map((approval) => ({ type: 'approval_used', approval })),
    };

  const more = {
    rule: obstacle.rule,
    approval_id: obstacle.id,
    details: { approvals: approvals.map(({ id }) => id), pending: pending.map(({ id }) => id) },
  };
  const refused =
    obstacle.status === 'denied'
      ? refuse('forbidden', `${describe(obstacle)} An operator denied it, so do not ask again.`, more)
      : refuse(
          code,
          `${describe(obstacle)} Try again after an operator has run: holdpoint approval grant ${obstacle.id}`,
          more,
        );
  return { outcome: { approvals, refused }, events: requested.flatMap(({ events }) => events) };
}
