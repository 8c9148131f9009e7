import * as z from 'zod';
import { isAgent } from '../core/access/reach.js';
import {
  type Approval,
  type ApprovalStatus,
  decideApproval,
  DEFAULT_GRANT_SECONDS,
  statusOf,
  stillStands,
  WAITING_SECONDS,
} from '../core/approvals/approval.js';
import type { Json } from '../core/json.js';
import { idSchema } from '../core/names.js';
import { stampOf } from '../core/policy.js';
import { accept, type Outcome, type Refused, refuse } from '../core/refusal.js';
import { recordDecision } from './audit/chain.js';
import type { Context } from './context.js';
import { fingerprintOf } from './ids.js';
import { checkInput } from './input.js';
import { planOrNew } from './lineage.js';
import { timeRank } from './shelving.js';
import { eachRecord, type Transaction } from './store.js';
import { taskKey } from './tasks/dependants.js';
import { releaseWaitingTasks } from './tasks/waiting.js';
import { followVerdict } from './withheld.js';

export interface ApprovalView extends Pick<
  Approval,
  'id' | 'plan' | 'action' | 'arguments' | 'requested_by'
> {
  readonly status: ApprovalStatus;
  readonly requested_at: string;
  readonly decided_by: string | null;
  readonly expires_at: string;
}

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

function viewApproval(approval: Approval, now: number): ApprovalView {
  const { id, plan, action, requested_by } = approval;
  return {
    id,
    plan,
    action,
    arguments: approval.arguments,
    status: statusOf(approval, now),
    requested_by,
    requested_at: new Date(approval.requested_at).toISOString(),
    decided_by: approval.decided_by ?? null,
    expires_at: new Date(approval.expires_at).toISOString(),
  };
}

export interface ApprovalFilter {
  readonly status?: ApprovalStatus;
  readonly plan?: string;
}

/** Oldest first. */
export async function* listApprovals(
  { store, clock, caller }: Context,
  filter: ApprovalFilter = {},
): AsyncGenerator<ApprovalView> {
  const now = clock.now();
  const query = filter.status === 'pending' ? { shelf: 'pending', after: timeRank(now) } : {};
  for await (const approval of eachRecord(store, 'approval', query)) {
    if (isAgent(caller) && approval.requested_by !== caller.name) continue;
    const view = viewApproval(approval, now);
    if ((filter.status ?? view.status) === view.status && (filter.plan ?? view.plan) === view.plan)
      yield view;
  }
}

export const verdictSchema = z.strictObject({
  id: idSchema,
  expires_in_seconds: z
    .number()
    .positive()
    .max(30 * 86_400)
    .default(DEFAULT_GRANT_SECONDS),
});

export async function answerApproval(
  context: Context,
  verdict: 'granted' | 'denied',
  input: z.input<typeof verdictSchema>,
): Promise<Outcome<ApprovalView>> {
  const checked = checkInput('The answer', verdictSchema, input);
  if (!checked.ok) return checked;
  const { id, expires_in_seconds } = checked.value;
  const waiting = (await context.store.get('approval', id))?.tasks ?? [];
  return context.store.transact([{ kind: 'approval', id }, ...waiting.map(taskKey)], (transaction) => {
    const approval = transaction.get('approval', id);
    if (!approval)
      return refuse('not_found', `There is no approval "${id}". "approval list" shows those that exist.`);
    const now = context.clock.now();
    const decided = decideApproval(approval, verdict, {
      by: context.caller.name,
      now,
      grantSeconds: expires_in_seconds,
    });
    if (!decided.ok) return decided;
    if (decided.value !== approval) {
      transaction.put('approval', decided.value);
      followVerdict(transaction, decided.value);
      releaseWaitingTasks(transaction, decided.value);
      recordDecision(context, transaction, planOrNew(context, transaction, approval.plan), {
        event: 'approval',
        result: verdict === 'granted' ? 'allowed' : 'denied',
        rule: approval.rule,
        reason: `"${approval.action}" was ${verdict}.`,
        facts: { approval_id: id, action: approval.action },
        policy: approval.policy,
      });
    }
    return accept(viewApproval(decided.value, now));
  });
}
