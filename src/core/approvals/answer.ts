import { refuseRole } from '../access/permissions.js';
import { decided, type Decision, Draft, type Scope, stamp } from '../decision.js';
import { lineageIn } from '../plans/lineage.js';
import { accept, type Outcome, refuse } from '../refusal.js';
import type { State } from '../state.js';
import { changeTask } from '../tasks/changes.js';
import { fail } from '../tasks/transitions.js';
import { replyWithheld } from '../tools/replies.js';
import { type Approval, stillStands, WAITING_SECONDS } from './approval.js';

export interface AnswerCommand {
  readonly id: string;
  readonly verdict: 'granted' | 'denied';
  /** How long a grant may be used. */
  readonly grantSeconds: number;
}

/** A denial removes the replies that waited for it. A grant keeps them for as long as it lasts. */
function followWithReplies(draft: Draft, { id, status, replies = [] }: Approval): void {
  for (const reply of replies.map((replyId) => draft.get('withheld', replyId))) {
    if (!reply?.approvals.includes(id)) continue;
    draft.emit(status === 'denied' ? { type: 'reply_removed', id: reply.id } : replyWithheld(draft, reply));
  }
}

/** The tasks that wait for an approval go on after a grant, and fail after a denial. */
function followWithTasks(draft: Draft, { id, status, action, tasks = [] }: Approval): void {
  for (const task of tasks.map((taskId) => draft.get('task', taskId))) {
    if (task?.wait?.approval !== id) continue;
    const denied = { code: 'forbidden', message: `An operator denied "${action}".` };
    changeTask(draft, status === 'denied' ? fail(task, denied) : { ...task, wait: undefined });
  }
}

/** An operator may change a verdict until the approval is used or has expired. */
export function decideAnswer(
  scope: Scope,
  state: State,
  { id, verdict, grantSeconds }: AnswerCommand,
): Decision<Outcome<Approval>> {
  const { caller, now } = scope;
  const granted = verdict === 'granted';
  const forbidden = refuseRole(caller, granted ? 'approval.grant' : 'approval.deny');
  if (forbidden) return decided(forbidden);

  const before = state.get('approval', id);
  if (!before)
    return decided(
      refuse('not_found', `There is no approval "${id}". "approval list" shows those that exist.`),
    );
  if (!stillStands(before, now)) {
    const fate = before.status === 'used' ? 'was already used' : 'has expired';
    return decided(
      refuse('conflict', `The approval ${id} ${fate}. If the agent asks again, there will be a new one.`),
    );
  }
  const stopped = granted && lineageIn(state, before.plan).find((plan) => plan.stopped);
  if (stopped) {
    return decided(
      refuse(
        'plan_stopped',
        `The plan "${stopped.id}" was stopped, so this can no longer go ahead. Deny it to clear it.`,
      ),
    );
  }
  if (before.status === verdict) return decided(accept(before));

  const { approvers = 1, granted_by: earlier = [] } = before;
  if (approvers > 1 && before.status === 'denied')
    return decided(
      refuse(
        'conflict',
        `${before.decided_by} denied the approval ${id}. It needs ${approvers} operators, so one denial ends it.`,
      ),
    );
  if (granted && earlier.some((name) => name.toLowerCase() === caller.name.toLowerCase()))
    return decided(accept(before));

  const granted_by = granted && approvers > 1 ? [...earlier, caller.name] : before.granted_by;
  const missing = granted ? approvers - earlier.length - 1 : 0;
  const expires_at = now + (granted ? grantSeconds : WAITING_SECONDS) * 1000;
  const approval: Approval =
    missing > 0
      ? { ...before, granted_by }
      : { ...before, granted_by, status: verdict, decided_by: caller.name, expires_at };
  const draft = new Draft(state);
  draft.emit({
    ...stamp(scope, approval.plan),
    policy: approval.policy,
    type: 'approval',
    result: granted ? 'allowed' : 'denied',
    rule: approval.rule,
    reason: `"${approval.action}" was ${verdict}${missing > 0 ? `, and needs ${missing} more of its ${approvers} grants` : ''}.`,
    facts: { approval_id: id, action: approval.action },
    approval,
  });
  if (missing === 0) {
    followWithReplies(draft, approval);
    followWithTasks(draft, approval);
  }
  return draft.decided(accept(approval));
}
