import type { Session } from './session.js';

/** A turn that shows no sign of life for this long has lost its client. */
export const DEFAULT_TURN_SECONDS = 900;

export function startTurn(session: Session, now: number, seconds: number): Session {
  return { ...session, turn_expires_at: now + seconds * 1000, turn_holds: undefined };
}

export function endTurn(session: Session, historyTokens = session.history_tokens): Session {
  return { ...session, turn_expires_at: null, turn_holds: undefined, history_tokens: historyTokens };
}
