import type { Labels } from '../labels.js';
import { modelNamed, refuseUnknownModel } from '../models/model.js';
import { checkModelRules } from '../models/rules.js';
import type { Policy } from '../policy.js';
import { accept, type Outcome, refuse, type Refused } from '../refusal.js';
import { beyondConsent, describeWarnings, type GuardReport, runGuards, type Warning } from './guards.js';
import { changedModelNotices, changedProviderNotices, PROVIDER_CHANGED, servingOf } from './notices.js';
import { isRunning, type ModelPick, type Notice, parsePick, type Session } from './session.js';

/** The policy, and the labels that the session's calls will carry. */
export interface SwitchRules extends Pick<Policy, 'models' | 'rules' | 'guards'> {
  readonly carried?: Labels;
}

export interface SwitchResult {
  readonly key: 'model';
  /** The picked model's name. */
  readonly value: string;
  readonly deferred: boolean;
  readonly confirm_required: boolean;
  readonly confirm_message: string;
  /** What the user should know of an accepted switch. Absent when there is nothing. */
  readonly notices?: readonly Notice[];
}

/** A pick by an alias is a pick of its model. */
function readPick({ models }: SwitchRules, raw: string): Outcome<ModelPick> {
  const pick = parsePick(raw);
  return pick.ok ? accept({ ...pick.value, model: models.resolve(pick.value.model) }) : pick;
}

/** The checks that a pick passes when it is made, and again when it is applied. */
function examine(policy: SwitchRules, pick: ModelPick, historyTokens: number): Outcome<GuardReport> {
  const model = policy.models.find(pick.model);
  if (!model) return refuseUnknownModel(policy.models, pick.model);
  const forbidden = checkModelRules(policy, model, policy.carried);
  if (forbidden) return forbidden;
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
  return accept(runGuards(policy, model, pick.display_provider));
}

export function refuseGuardErrors({ errors }: GuardReport, model: string): Refused | undefined {
  const [first] = errors;
  if (!first) return undefined;
  const causes = errors.map(({ message }) => message).join('\n');
  const message = `${causes}\n"${model}" cannot be used unguarded. Mend the guard and try again.`;
  return refuse('guard_error', message, { rule: first.rule });
}

function applied(
  policy: SwitchRules,
  session: Session,
  { model, display_provider }: ModelPick,
  consent: readonly Warning[],
): Session {
  const serving = servingOf(modelNamed(policy, model));
  return { ...session, model, display_provider, serving, consent, pending: null };
}

function switchNotices(policy: SwitchRules, session: Session, pick: ModelPick): Notice[] {
  const providerOf = ({ model, display_provider }: Session | ModelPick): string | null =>
    modelNamed(policy, model).provider ?? display_provider;
  return changedProviderNotices(session.serving?.provider ?? providerOf(session), providerOf(pick));
}

export interface FirstPick {
  readonly raw: string;
  readonly confirmed: boolean;
  readonly historyTokens: number;
}

/** A session may open on a guarded model, but holds consent for it only when it was `confirmed`. */
export function openSession(
  policy: SwitchRules,
  id: string,
  { raw, confirmed, historyTokens }: FirstPick,
): Outcome<Session> {
  const pick = readPick(policy, raw);
  if (!pick.ok) return pick;
  const report = examine(policy, pick.value, historyTokens);
  if (!report.ok) return report;
  const { warnings } = report.value;
  const needsOperator = policy.guards.consent === 'operator';
  const waiting = {
    code: 'consent_required',
    message: `${describeWarnings(warnings)}\n${needsOperator ? "Its calls wait for an operator's consent." : 'Pick the model and confirm it before the first call.'}`,
  };
  return (
    refuseGuardErrors(report.value, pick.value.model) ??
    accept({
      id,
      model: pick.value.model,
      display_provider: pick.value.display_provider,
      serving: servingOf(modelNamed(policy, pick.value.model)),
      consent: confirmed ? warnings : [],
      turn_expires_at: null,
      pending: null,
      notices: (confirmed && !needsOperator) || warnings.length === 0 ? [] : [waiting],
      history_tokens: historyTokens,
    })
  );
}

/** Decides a pick. While consent is still needed, the session comes back untouched. */
export function pickModel(
  policy: SwitchRules,
  session: Session,
  { raw, confirmed, now }: { raw: string; confirmed: boolean; now: number },
): Outcome<{ session: Session; result: SwitchResult; warnings: readonly Warning[] }> {
  const parsed = readPick(policy, raw);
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
  const notices = switchNotices(policy, session, pick);
  const told = {
    ...session,
    notices: [...session.notices.filter(({ code }) => code !== PROVIDER_CHANGED), ...notices],
  };
  const accepted = { ...result, ...(notices.length > 0 && { notices }) };
  if (isRunning(session, now)) {
    // A guard that threw gets another chance when the next turn starts.
    const pending = {
      pick: { ...pick, confirm_expensive_model: confirmed },
      consent: warnings,
      serving: servingOf(modelNamed(policy, pick.model)),
    };
    return accept({ session: { ...told, pending }, warnings, result: { ...accepted, deferred: true } });
  }
  return (
    refuseGuardErrors(report.value, pick.model) ??
    accept({ session: applied(policy, told, pick, warnings), warnings, result: accepted })
  );
}

/** Why the pending pick cannot be applied, if it no longer passes every check. */
function obstacleTo(
  policy: SwitchRules,
  { pick, consent }: NonNullable<Session['pending']>,
  historyTokens: number,
): Notice | undefined {
  const report = examine(policy, pick, historyTokens);
  if (!report.ok) return report.error;
  const broken = refuseGuardErrors(report.value, pick.model);
  if (broken) return broken.error;
  const uncovered = beyondConsent(report.value.warnings, consent);
  if (uncovered.length === 0) return undefined;
  return {
    code: 'consent_required',
    message: `${describeWarnings(uncovered)}\nThis has changed since the pick. Pick the model again to confirm it.`,
  };
}

/** The session for its next turn: the pending pick is applied or `dropped`, and the notices are new. */
export function applyPending(policy: SwitchRules, session: Session): { session: Session; dropped?: Notice } {
  const { pending } = session;
  const obstacle = pending && obstacleTo(policy, pending, session.history_tokens);
  if (pending && !obstacle) {
    const notices = [
      ...changedModelNotices(pending.serving, modelNamed(policy, pending.pick.model)),
      ...switchNotices(policy, session, pending.pick),
    ];
    return { session: { ...applied(policy, session, pending.pick, pending.consent), notices } };
  }
  const model = modelNamed(policy, session.model);
  const notices = changedModelNotices(session.serving, model);
  const stays = { ...session, serving: servingOf(model), pending: null, notices };
  if (!pending || !obstacle) return { session: stays };
  const lead = `The switch to "${pending.pick.model}" was dropped, and the session stays on "${session.model}".`;
  const dropped = { code: obstacle.code, message: `${lead}\n${obstacle.message}` };
  return { session: { ...stays, notices: [dropped, ...notices] }, dropped };
}
