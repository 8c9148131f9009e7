import { reaches } from '../permissions.js';
import { decided, type Decision, denial, type Scope, stamp } from '../decision.js';
import type { DomainEvent } from '../events.js';
import type { ModelSwitched, SwitchFacts } from './events.js';
import { labelsOf, refuseUndeclaredLabel } from '../labels.js';
import { lineageIn } from '../plans/lineage.js';
import { openLineage } from '../plans/open.js';
import { accept, type Outcome, refuse } from '../refusal.js';
import type { State } from '../state.js';
import { DEFAULT_TURN_SECONDS, endTurn, isRunning, type Session, startTurn } from './session.js';
import {
  applyPending,
  type FirstPick,
  openSession,
  pickModel,
  type SwitchResult,
  type SwitchRules,
} from './switch.js';

const changed = (session: Session): DomainEvent => ({ type: 'session_changed', session });

/** The audit event of a switch. A session with no plan has no trail to put it in. */
function switchEvents(
  scope: Scope,
  { id, plan, model }: Session,
  { facts, ...verdict }: Pick<ModelSwitched, 'result' | 'rule' | 'reason'> & { facts: Partial<SwitchFacts> },
): ModelSwitched[] {
  if (plan === undefined) return [];
  const allFacts = { ...facts, session_id: id, from_model: model };
  return [{ ...stamp(scope, plan), type: 'model_switch', ...verdict, facts: allFacts }];
}

function rulesFor(
  { policy, caller }: Scope,
  state: State,
  session: Pick<Session, 'plan' | 'labels'>,
): SwitchRules {
  const lineage = session.plan === undefined ? [] : lineageIn(state, session.plan);
  const labels = labelsOf({ policy, caller }, undefined, [...lineage, session]);
  return { ...policy, carried: labels.ok ? labels.value : undefined };
}

export function findSession({ caller }: Scope, state: State, id: string): Outcome<Session> {
  const session = state.get('session', id);
  if (!session) return refuse('not_found', `There is no session "${id}". Create one first.`);
  return reaches(caller, session.owner)
    ? accept(session)
    : refuse('forbidden', `The session "${id}" is another key's. Create one of your own.`);
}

export function decideNewSession(
  scope: Scope,
  state: State,
  { id, plan = scope.caller.plan, labels, ...pick }: FirstPick & Pick<Session, 'id' | 'plan' | 'labels'>,
): Decision<Outcome<Session>> {
  const opened =
    refuseUndeclaredLabel(scope.policy, labels) ??
    openSession(rulesFor(scope, state, { plan, labels }), id, pick);
  if (!opened.ok) return decided(opened);
  const lineage = plan === undefined ? undefined : openLineage(scope, state, { plan, labels });
  if (lineage && !lineage.ok) return decided(lineage);
  const session = { ...opened.value, plan, labels, owner: scope.caller.name };
  return decided(accept(session), ...(lineage?.value.events ?? []), changed(session));
}

export function decidePick(
  scope: Scope,
  state: State,
  session: Session,
  { raw, confirmed }: { raw: string; confirmed: boolean },
): Decision<Outcome<SwitchResult>> {
  const picked = pickModel(rulesFor(scope, state, session), session, { raw, confirmed, now: scope.now });
  if (!picked.ok) return decided(picked, ...switchEvents(scope, session, denial(picked.error, {})));
  const { result, warnings } = picked.value;
  return decided(
    accept(result),
    ...(result.confirm_required ? [] : [changed(picked.value.session)]),
    ...switchEvents(scope, session, {
      result: result.confirm_required ? 'denied' : 'allowed',
      rule: warnings[0]?.rule,
      reason:
        result.confirm_message ||
        `The switch to "${result.value}" was ${result.deferred ? 'deferred' : 'applied'}.`,
      facts: { model: result.value, confirmed, deferred: result.deferred, warnings },
    }),
  );
}

/** Between two turns, the pending pick is applied or dropped. `begin` then starts the next turn. */
function nextTurn(
  scope: Scope,
  state: State,
  before: Session,
  begin = (session: Session): Session => session,
): Decision<Outcome<Session>> {
  const { session: ready, dropped: notice } = applyPending(rulesFor(scope, state, before), before);
  const session = begin(ready);
  if (!before.pending) return decided(accept(session), changed(session));
  const { model } = before.pending.pick;
  const switched = switchEvents(scope, before, {
    result: notice ? 'denied' : 'allowed',
    reason: notice?.message ?? `The pending switch to "${model}" was applied.`,
    facts: { model, code: notice?.code },
  });
  return decided(accept(session), changed(session), ...switched);
}

/** The session as a call finds it. Outside a turn, the call is a turn by itself. */
export function enterSession(scope: Scope, state: State, id: string): Decision<Outcome<Session>> {
  const session = findSession(scope, state, id);
  return !session.ok || isRunning(session.value, scope.now)
    ? decided(session)
    : nextTurn(scope, state, session.value);
}

export function decideTurnStart(
  scope: Scope,
  state: State,
  session: Session,
  seconds = DEFAULT_TURN_SECONDS,
): Decision<Outcome<Session>> {
  if (!isRunning(session, scope.now))
    return nextTurn(scope, state, session, (ready) => startTurn(ready, scope.now, seconds));
  return decided(
    refuse('conflict', 'A turn is already running in this session. End it before starting the next.'),
  );
}

export function decideTurnEnd(session: Session, historyTokens?: number): Decision<Outcome<Session>> {
  const ended = endTurn(session, historyTokens);
  return decided(accept(ended), changed(ended));
}
