import { type Approval, stillStands, WAITING_SECONDS } from '../core/approvals/approval.js';
import type { Json } from '../core/json.js';
import { stampOf } from '../core/policy.js';
import { type Refused, refuse } from '../core/refusal.js';
import type { Context } from './context.js';
import { fingerprintOf } from './ids.js';
import type { Transaction } from './store.js';

export interface Question extends Pick<Approval, 'plan' | 'action' | 'rule'> {
  /** The id that a new approval would get. It is made outside, since a decision may run twice. */
  readonly id: string;
  readonly arguments: Json;
  /** Tells apart equal actions that are asked for together, as each needs its own grant. */
  readonly occurrence?: number;
  /** The plan was made for one call, so the next try has another, and only the caller is the same. */
  readonly alone?: boolean;
}

/** The approval that stands for this question, or else a new, pending one. */
export function ask(
  context: Context,
  transaction: Transaction,
  { occurrence = 0, alone, ...question }: Question,
): Approval {
  const now = context.clock.now();
  const pointer = fingerprintOf([
    alone ? { caller: context.caller.name } : question.plan,
    question.rule,
    question.action,
    question.arguments,
    occurrence,
  ]);
  const latestId = transaction.get('approval_pointer', pointer)?.approval;
  const latest = latestId === undefined ? undefined : transaction.get('approval', latestId);
  if (latest && stillStands(latest, now)) return latest;
  const approval: Approval = {
    ...question,
    policy: stampOf(context.policy),
    status: 'pending',
    requested_by: context.caller.name,
    requested_at: now,
    expires_at: now + WAITING_SECONDS * 1000,
  };
  transaction.put('approval', approval);
  transaction.put('approval_pointer', { id: pointer, approval: approval.id });
  return approval;
}

/** Uses every one of `approvals` if all are granted. Otherwise it uses none, and says what is in the way. */
export function useGrants(
  transaction: Transaction,
  approvals: readonly Approval[],
  code: 'confirmation_required' | 'consent_required',
  describe: (approval: Approval) => string,
): Refused | undefined {
  const waiting = approvals.filter(({ status }) => status === 'pending');
  const obstacle = approvals.find(({ status }) => status === 'denied') ?? waiting[0];
  if (!obstacle) {
    for (const approval of approvals) transaction.put('approval', { ...approval, status: 'used' });
    return undefined;
  }
  const more = {
    rule: obstacle.rule,
    approval_id: obstacle.id,
    details: { approvals: approvals.map(({ id }) => id), pending: waiting.map(({ id }) => id) },
  };
  return obstacle.status === 'denied'
    ? refuse('forbidden', `${describe(obstacle)} An operator denied it, so do not ask again.`, more)
    : refuse(
        code,
        `${describe(obstacle)} Try again after an operator has run: holdpoint approval grant ${obstacle.id}`,
        more,
      );
}
