import { refuseUnknownModel } from '../models/model.js';
import type { Policy } from '../policy.js';
import { accept, type Outcome, refuse, type Refused } from '../refusal.js';
import { beyondConsent, describeWarnings, type GuardReport, runGuards, type Warning } from './guards.js';
import { isRunning, type ModelPick, type Notice, parsePick, type Session } from './session.js';

type SwitchPolicy = Pick<Policy, 'models' | 'guards'>;

export interface SwitchResult {
  readonly key: 'model';
  /** The picked model's name. */
  readonly value: string;
  readonly deferred: boolean;
  readonly confirm_required: boolean;
  readonly confirm_message: string;
}

/** The checks that a pick passes when it is made, and again when it is applied. */
function examine(policy: SwitchPolicy, pick: ModelPick, historyTokens: number): Outcome<GuardReport> {
  const model = policy.models.find(pick.model);
  if (!model) return refuseUnknownModel(policy.models, pick.model);
  const window = model.context_tokens;
  if (window !== undefined && historyTokens > window) {
    return refuse(
      'context_too_large',
      `The session's history is ${historyTokens} tokens, and the window of "${model.name}" is ${window}. Pick a model with a larger window, or shorten the history.`,
      {
        rule: `models.${model.name}.context_tokens`,
        details: { history_tokens: historyTokens, context_tokens: window },
      },
    );
  }
  return accept(runGuards(policy.guards, model, pick.display_provider));
}

export function refuseGuardErrors({ errors }: GuardReport, model: string): Refused | undefined {
  const [first] = errors;
  if (!first) return undefined;
  const causes = errors.map(({ message }) => message).join('\n');
  const message = `${causes}\n"${model}" cannot be used unguarded. Mend the guard and try again.`;
  return refuse('guard_error', message, { rule: first.rule });
}

function applied(session: Session, pick: ModelPick, consent: readonly Warning[]): Session {
  return { ...session, model: pick.model, display_provider: pick.display_provider, consent, pending: null };
}

export interface FirstPick {
  readonly raw: string;
  readonly confirmed: boolean;
  readonly historyTokens: number;
}

/** A session may open on a guarded model, but holds consent for it only when it was `confirmed`. */
export function openSession(
  policy: SwitchPolicy,
  id: string,
  { raw, confirmed, historyTokens }: FirstPick,
): Outcome<Session> {
  const pick = parsePick(raw);
  if (!pick.ok) return pick;
  const report = examine(policy, pick.value, historyTokens);
  if (!report.ok) return report;
  const { warnings } = report.value;
  const waiting = {
    code: 'consent_required',
    message: `${describeWarnings(warnings)}\nPick the model and confirm it before the first call.`,
  };
  return (
    refuseGuardErrors(report.value, pick.value.model) ??
    accept({
      id,
      model: pick.value.model,
      display_provider: pick.value.display_provider,
      consent: confirmed ? warnings : [],
      turn_expires_at: null,
      pending: null,
      notices: confirmed || warnings.length === 0 ? [] : [waiting],
      history_tokens: historyTokens,
    })
  );
}

/** Decides a pick. While consent is still needed, the session comes back untouched. */
export function pickModel(
  policy: SwitchPolicy,
  session: Session,
  { raw, confirmed, now }: { raw: string; confirmed: boolean; now: number },
): Outcome<{ session: Session; result: SwitchResult; warnings: readonly Warning[] }> {
  const parsed = parsePick(raw);
  if (!parsed.ok) return parsed;
  const pick = parsed.value;
  const report = examine(policy, pick, session.history_tokens);
  if (!report.ok) return report;

  const { warnings } = report.value;
  const result = {
    key: 'model',
    value: pick.model,
    deferred: false,
    confirm_required: false,
    confirm_message: '',
  } as const;
  if (warnings.length > 0 && !confirmed) {
    const confirm_message = `${describeWarnings(warnings)}\nConfirm to switch to "${pick.model}".`;
    return accept({ session, warnings, result: { ...result, confirm_required: true, confirm_message } });
  }
  if (isRunning(session, now)) {
    // A guard that threw gets another chance when the next turn starts.
    const pending = { pick: { ...pick, confirm_expensive_model: confirmed }, consent: warnings };
    return accept({ session: { ...session, pending }, warnings, result: { ...result, deferred: true } });
  }
  return (
    refuseGuardErrors(report.value, pick.model) ??
    accept({ session: applied(session, pick, warnings), warnings, result })
  );
}

/** Applies the pending pick if it still passes every check, and otherwise drops it with a notice. */
export function applyPending(policy: SwitchPolicy, session: Session): Session {
  if (!session.pending) return { ...session, notices: [] };
  const { pick, consent } = session.pending;
  const lead = `The switch to "${pick.model}" was dropped, and the session stays on "${session.model}".`;
  const dropped = ({ code, message }: Notice): Session => ({
    ...session,
    pending: null,
    notices: [{ code, message: `${lead}\n${message}` }],
  });

  const report = examine(policy, pick, session.history_tokens);
  if (!report.ok) return dropped(report.error);
  const broken = refuseGuardErrors(report.value, pick.model);
  if (broken) return dropped(broken.error);
  const uncovered = beyondConsent(report.value.warnings, consent);
  if (uncovered.length === 0) return { ...applied(session, pick, consent), notices: [] };
  return dropped({
    code: 'consent_required',
    message: `${describeWarnings(uncovered)}\nThis has changed since the pick. Pick the model again to confirm it.`,
  });
}
