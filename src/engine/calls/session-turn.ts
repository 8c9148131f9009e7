import type { Hold } from '../../core/calls/hold.js';
import { accept, type Outcome } from '../../core/refusal.js';
import { isRunning, type Session } from '../../core/sessions/session.js';
import { endTurn } from '../../core/sessions/turn.js';
import type { Context } from '../context.js';
import { applyPendingPick, findSession } from '../sessions.js';
import type { Transaction } from '../store.js';

/** The session as a call finds it. Outside a turn the call is a turn by itself, so a pending pick is applied. */
export function enterSession(
  context: Context,
  transaction: Transaction,
  id: string | undefined,
): Outcome<Session | undefined> {
  if (id === undefined) return accept(undefined);
  const session = findSession(context, transaction, id);
  if (!session.ok || isRunning(session.value, context.clock.now())) return session;
  const entered = applyPendingPick(context, transaction, session.value);
  transaction.put('session', entered);
  return accept(entered);
}

/** Keeps the session's turn running for as long as the call's hold lasts. */
export function runInSession(transaction: Transaction, session: Session, hold: Hold, now: number): void {
  const others = isRunning(session, now) ? session.turn_holds : [];
  transaction.put('session', {
    ...session,
    turn_holds: others && [...others, hold.id],
    turn_expires_at: Math.max(session.turn_expires_at ?? 0, hold.expires_at),
  });
}

/** Ends the turn that a call was by itself, and notes how long the history has become. */
export function leaveSession(transaction: Transaction, hold: Hold, historyTokens: number | undefined): void {
  const session = hold.session === undefined ? undefined : transaction.get('session', hold.session);
  if (!session) return;
  const measured = { ...session, history_tokens: historyTokens ?? session.history_tokens };
  const turn_holds = session.turn_holds?.filter((id) => id !== hold.id);
  transaction.put('session', turn_holds?.length === 0 ? endTurn(measured) : { ...measured, turn_holds });
}
