import { decideAnswer } from '../../core/approvals/answer.js';
import { type Decision, denialIn, type Scope } from '../../core/decision.js';
import type {
  CallAllowed,
  CallDenied,
  DomainEvent,
  Recorded,
  ToolsAllowed,
  ToolsDenied,
} from '../../core/events.js';
import type { Policy } from '../../core/policy.js';
import type { Outcome } from '../../core/refusal.js';
import type { State } from '../../core/state.js';
import type { Change, Finding } from './report.js';

/** The replay of one audit entry. */
export interface Step {
  /** The new policy, at the entry's time. */
  readonly scope: Scope;
  /** The new policy with every tier active. */
  readonly active: Policy;
  /** The state as it would have been under the new policy. */
  readonly state: State;
  readonly seq: number;
  /** The entry is from before `since`: it stands as it was, and only counts against the limits. */
  readonly isHistory: boolean;
  readonly apply: (event: DomainEvent) => void;
  readonly note: (finding: Finding) => void;
}

/** Decides, and if that needs approvals which an operator granted at the time, grants them and decides again. */
export function withRecordedGrants<T>(
  step: Step,
  decide: () => Decision<T>,
  wasGranted: (denied: CallDenied | ToolsDenied) => boolean,
): Decision<T> {
  const first = decide();
  const denied = denialIn(first);
  if (!denied?.approvals?.length || !wasGranted(denied)) return first;
  first.events.forEach(step.apply);
  for (const { id } of denied.approvals)
    decideAnswer(step.scope, step.state, { id, verdict: 'granted', grantSeconds: 1 }).events.forEach(
      step.apply,
    );
  return decide();
}

/** `before` names the model or the tools, as `after` does when it is allowed. A refusal for another reason is no change. */
export function changeOf(
  { seq }: Step,
  event: Recorded<CallAllowed | CallDenied | ToolsAllowed | ToolsDenied>,
  before: string,
  after: Outcome<string>,
): Change | undefined {
  const where = { subject: event.type, plan: event.plan, seq, timestamp: new Date(event.at).toISOString() };
  if (event.result === 'denied') {
    const { code } = event.facts;
    return after.ok
      ? {
          kind: 'newly_allowed',
          ...where,
          before: code,
          after: after.value,
          reason: `It was refused with ${code}.`,
        }
      : undefined;
  }
  if (!after.ok)
    return { kind: 'refused', ...where, before, after: after.error.code, reason: after.error.message };
  if (after.value === before) return undefined;
  return {
    kind: 'rerouted',
    ...where,
    before,
    after: after.value,
    reason: `It would go to "${after.value}" in place of "${before}".`,
  };
}
