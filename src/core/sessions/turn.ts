import type { Policy } from '../policy.js';
import { accept, type Outcome, refuse } from '../refusal.js';
import { isRunning, type Session } from './session.js';
import { applyPending } from './switch.js';

/** A turn that shows no sign of life for this long has lost its client. */
export const DEFAULT_TURN_SECONDS = 900;

export function startTurn(
  policy: Pick<Policy, 'models' | 'guards'>,
  session: Session,
  { now, turnSeconds }: { now: number; turnSeconds: number },
): Outcome<Session> {
  if (isRunning(session, now)) {
    return refuse('conflict', 'A turn is already running in this session. End it before starting the next.');
  }
  return accept({ ...applyPending(policy, session), turn_expires_at: now + turnSeconds * 1000 });
}

export function endTurn(session: Session, historyTokens = session.history_tokens): Session {
  return { ...session, turn_expires_at: null, history_tokens: historyTokens };
}
