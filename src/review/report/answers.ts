import type { Ticket } from '../../core/calls/admit.js';
import type { Charge } from '../../core/calls/hold.js';
import type { DomainEvent } from '../../core/events.js';
import type { PreflightResult } from '../../core/gates/preflight.js';
import type { Outcome, Refusal } from '../../core/refusal.js';
import type { RouteDecision } from '../../core/routing/route.js';
import type { SessionView, SwitchResult } from '../../engine/sessions/front-end.js';
import type { DryRun } from '../../modules/tasks/domain/dry-run.js';
import type { TaskView } from '../../modules/tasks/domain/task.js';
import type { AuditVerdict } from '../../engine/audit/verify.js';
import { sentenceOf } from '../../engine/audit/forms.js';
import type { ReplayReport } from '../../engine/replay/report.js';
import type { PruneReport } from '../../modules/retention/prune.js';
import type { CallResult } from '../../gateway/self-reported.js';
import type { MediaReport } from '../../modules/media/process.js';
import { counted } from '../../testing/words.js';

export const ANSWER_MEDIA_TYPE = 'application/vnd.holdpoint.answer+json';

/** What the engine answered, in plain words. */
export interface EngineAnswer {
  readonly decision: string;
  readonly reason: string;
  /** The place in the policy that decided, where there is one, and the refusal's code. */
  readonly rule?: string;
}

/** An approval ends with its scenario's store, so a reader has no use for the sentence that says how to grant it. */
export const withoutCommands = (text: string): string =>
  text.replace(/ Try again after [^:\n]*: holdpoint approval grant \S+/g, '');

const answer = (decision: string, reason: string): EngineAnswer[] => [{ decision, reason }];

function refused({ code, message, rule, approval_id }: Refusal): EngineAnswer[] {
  const decision = approval_id === undefined ? 'Refused' : 'Needs approval';
  return [{ decision, reason: message, rule: rule === undefined ? code : `${rule} (${code})` }];
}

const unlessRefused =
  <T>(describe: (value: T) => EngineAnswer[] = () => []) =>
  (outcome: Outcome<T>): EngineAnswer[] =>
    outcome.ok ? describe(outcome.value) : refused(outcome.error);

const amount = ({ cost, estimated }: Charge): string => `$${cost}${estimated ? ', an estimate' : ''}`;

function gate({ ok, failures, budget_summary }: PreflightResult): EngineAnswer[] {
  if (!ok) return failures.map(({ code, message }) => ({ decision: 'Refused', reason: message, rule: code }));
  const figures = Object.entries(budget_summary ?? {}).map(
    ([name, value]) => `${name} is ${JSON.stringify(value)}`,
  );
  return answer(
    'Allowed',
    `Every rule of the gate holds${figures.length > 0 ? `; ${figures.join(', ')}` : ''}.`,
  );
}

function called(result: CallResult<unknown>): EngineAnswer[] {
  return result.ok
    ? answer('Allowed', `The call went to "${result.model}" and was charged ${amount(result)}.`)
    : refused(result.error);
}

function route({ chosen_model, source, reason, passed_over }: RouteDecision): EngineAnswer[] {
  if (source === 'capability_blocked') return answer('Blocked', reason);
  // The reason tells of a lacking capability already.
  const forbidden = passed_over.filter(({ code }) => code !== 'capability_blocked');
  return [
    ...answer(chosen_model === null ? 'No model' : `Goes to ${chosen_model}`, reason),
    ...forbidden.map((each) => ({
      decision: `Passes over ${each.model}`,
      reason: each.reason,
      rule: each.rule,
    })),
  ];
}

function pick({ value, deferred, confirm_required, confirm_message }: SwitchResult): EngineAnswer[] {
  if (confirm_required) return answer('Asks first', confirm_message);
  if (deferred) return answer('Queued', `The switch to "${value}" waits for the next turn.`);
  return answer('Switched', `The session is now on "${value}".`);
}

const turn = ({ model, notices }: SessionView): EngineAnswer[] => [
  ...answer('Turn started', `It runs on "${model}".`),
  ...notices.flatMap(({ message }) => answer('Notice', message)),
];

export function describeTask({ id, status, model, reason, error, waiting_for }: TaskView): EngineAnswer[] {
  const state = waiting_for ? `waits for ${waiting_for}` : status;
  return answer(`Task ${id} ${state}`, error ?? reason ?? (model === null ? '' : `Its model is "${model}".`));
}

/** A team's own agent gets its answers over the wire, so they are read from the engine's events. */
export function describeDecision(event: DomainEvent): EngineAnswer[] {
  if (event.type !== 'call' && event.type !== 'tool_call') return [];
  if (event.result === 'allowed') return answer('Allowed', sentenceOf(event));
  const { reason, rule } = event;
  return refused({ code: event.facts.code, approval_id: event.facts.approval_id, message: reason, rule });
}

function forecast({ tasks, blocked, worst_case }: DryRun): EngineAnswer[] {
  const cost = worst_case === null ? 'unknown' : `$${worst_case}`;
  return answer(
    'Dry run',
    `${counted(tasks.length, 'new task')}, ${blocked} blocked. The worst case is ${cost}.`,
  );
}

function replayed({ calls, changed, cost_before, cost_after }: ReplayReport): EngineAnswer[] {
  const cost = `The cost goes from $${cost_before} to $${cost_after}.`;
  return answer('Replayed', `${changed} of ${counted(calls, 'call')} would change. ${cost}`);
}

const MEDIA_REASONS: Readonly<Record<string, string>> = {
  ok: 'A model answered for every part of it.',
  damaged_input: 'It is damaged, and a model answered for what is left.',
  no_decodable_audio: 'Nobody speaks in it.',
  no_decodable_frames: 'It has no frame that a model may see.',
  corrupt_input: 'It cannot be decoded.',
};

function journal({ processed, tasks }: MediaReport): EngineAnswer[] {
  const files = processed.map(({ file, state, reason_code, message }) => ({
    decision: `${file}: ${state}`,
    reason: message ?? MEDIA_REASONS[reason_code] ?? '',
    rule: reason_code === 'ok' ? undefined : reason_code,
  }));
  return [
    ...(files.length > 0 ? files : answer('Nothing to do', 'No recording was waiting for its outcome.')),
    ...(tasks.length > 0 ? answer('Queued', `${counted(tasks.length, 'follow-up task')}.`) : []),
  ];
}

/** How to word each Driver method's result. A method that only sets up or reads shows only refusals. */
export const ANSWERS: Readonly<Record<string, (result: never) => EngineAnswer[]>> = {
  preflight: gate,
  startPlan: gate,
  route,
  replay: replayed,
  prune: unlessRefused(({ dry_run, before, audit_entries }: PruneReport) =>
    answer(dry_run ? 'Dry run' : 'Pruned', `Audit entries from before ${before}: ${audit_entries}.`),
  ),
  processMedia: unlessRefused(journal),
  cost: unlessRefused((cost: string) => answer('Priced', `It costs $${cost}.`)),
  call: called,
  callWithFallbacks: called,
  checkTools: unlessRefused(() => answer('Allowed', 'The tool may run.')),
  'calls.admit': unlessRefused(({ model, held }: Ticket) =>
    answer('Allowed', `$${held} is held for a call to "${model}".`),
  ),
  'calls.settle': unlessRefused((charge: Charge | null) =>
    charge
      ? answer('Charged', `The call cost ${amount(charge)}.`)
      : answer('No charge', 'The call had already ended.'),
  ),
  'calls.release': unlessRefused((charge: Charge | null) =>
    charge ? answer('Released', `The call cost ${amount(charge)}.`) : [],
  ),
  'plans.load': unlessRefused(),
  'plans.set': unlessRefused(),
  'plans.export': unlessRefused(),
  'plans.show': unlessRefused(),
  'plans.stop': unlessRefused(() => answer('Stopped', 'The plan takes no more calls.')),
  'approvals.grant': unlessRefused(({ action, status }: { action: string; status: string }) =>
    answer('Granted', `"${action}" ${status === 'pending' ? 'needs another operator too' : 'is approved'}.`),
  ),
  'approvals.deny': unlessRefused(({ action }: { action: string }) =>
    answer('Denied', `"${action}" is not approved.`),
  ),
  'sessions.create': unlessRefused(),
  'sessions.pick': unlessRefused(pick),
  'sessions.startTurn': unlessRefused(turn),
  'sessions.endTurn': unlessRefused(),
  'tasks.add': unlessRefused(),
  'tasks.cancel': unlessRefused(describeTask),
  'tasks.retry': unlessRefused(describeTask),
  'tasks.dryRun': unlessRefused(forecast),
  'audit.verify': ({ ok, entries, faults }: AuditVerdict) =>
    ok
      ? answer('Intact', `Entries checked: ${entries}.`)
      : answer('Broken', `${counted(faults.length, 'chain')} failed the check.`),
};
