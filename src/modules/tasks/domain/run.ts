// A claimed task's run: keeping its lease, and recording how it ended.
import { decided, type Decision, type Draft, type Scope } from '../../../core/decision.js';
import type { Json } from '../../../core/json.js';
import type { Refusal } from '../../../core/refusal.js';
import type { State } from '../../../core/state.js';
import { changeAndTell, changeTask } from './changes.js';
import { afterRefusal, type Claim } from './claim.js';
import type { Task, TaskFailure } from './task.js';
import { complete, fail, putBack, tryAgain } from './transitions.js';

/** How an attempt ended. */
export type RunEnd =
  | {
      readonly kind: 'completed';
      readonly result: Json;
      readonly truncated?: boolean;
      readonly model?: string;
    }
  | { readonly kind: 'transient'; readonly error: TaskFailure; readonly after_milliseconds?: number }
  | { readonly kind: 'final'; readonly error: TaskFailure }
  | { readonly kind: 'refused'; readonly refusal: Refusal }
  | { readonly kind: 'interrupted' };

/** The task, unless it was cancelled or taken over since the claim. */
function stillOwned(state: State, claimed: Task): Task | undefined {
  const task = state.get('task', claimed.id);
  return task?.lease && task.lease.token === claimed.lease?.token ? task : undefined;
}

export function decideLeaseRenewal({ now }: Scope, state: State, claim: Claim): Decision<boolean> {
  const task = stillOwned(state, claim.task);
  if (!task?.lease) return decided(false);
  const lease = { ...task.lease, expires_at: now + claim.request.hold_seconds * 1000 };
  return decided(true, { type: 'task_changed', task: { ...task, lease } });
}

function afterRun(draft: Draft, task: Task, end: RunEnd, now: number): Task {
  switch (end.kind) {
    case 'completed': {
      const { decision } = task;
      const fellBack = decision && end.model !== undefined && end.model !== decision.model;
      const reason = `"${decision?.model}" was unavailable, so its fallback "${end.model}" ran.`;
      const ran = fellBack ? { ...task, decision: { ...decision, model: end.model, reason } } : task;
      return complete(ran, now, end.result, end.truncated);
    }
    case 'transient':
      return tryAgain(task, end.error, now, end.after_milliseconds);
    case 'final':
      return fail(task, end.error);
    case 'refused':
      return afterRefusal(draft, task, end.refusal, now);
    case 'interrupted':
      return putBack(task);
  }
}

/** Records an attempt's end and gives the task, or gives nothing if the worker no longer owns it. */
export function decideRunEnd(
  scope: Scope,
  draft: Draft,
  claim: Claim,
  end: RunEnd,
): Decision<Task | undefined> {
  const stored = draft.get('task', claim.task.id);
  // The cancelled run is over now, so a retry need not wait for its lease.
  if (stored?.abandoned && stored.abandoned.token === claim.task.lease?.token)
    changeTask(draft, { ...stored, abandoned: undefined, wait: undefined });
  const task = stillOwned(draft, claim.task);
  return decided(task && changeAndTell(draft, afterRun(draft, task, end, scope.now)));
}
