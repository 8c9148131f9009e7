import * as z from 'zod';
import { isAgent } from '../core/access/reach.js';
import {
  type Approval,
  type ApprovalStatus,
  decideApproval,
  DEFAULT_GRANT_SECONDS,
  statusOf,
} from '../core/approvals/approval.js';
import { idSchema } from '../core/names.js';
import { accept, type Outcome, refuse } from '../core/refusal.js';
import { recordDecision } from './audit/chain.js';
import type { Context } from './context.js';
import { timeKey } from './indexes.js';
import { checkInput } from './input.js';
import { planOrNew, readLineage } from './lineage.js';
import { eachRecord } from './store.js';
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
  const query = filter.status === 'pending' ? { index: 'pending', after: timeKey(now) } : {};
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
    const plan = planOrNew(context, transaction, approval.plan);
    const stopped =
      verdict === 'granted' &&
      readLineage(context, transaction, [plan.id, ...(plan.ancestors ?? [])]).find((each) => each.stopped);
    if (stopped)
      return refuse(
        'plan_stopped',
        `The plan "${stopped.id}" was stopped, so this can no longer go ahead. Deny it to clear it.`,
      );
    if (decided.value !== approval) {
      transaction.put('approval', decided.value);
      followVerdict(transaction, decided.value);
      releaseWaitingTasks(transaction, decided.value);
      recordDecision(context, transaction, plan, {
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
