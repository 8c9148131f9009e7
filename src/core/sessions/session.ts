import type { Labels } from '../labels.js';
import type { Dollars } from '../money.js';
import type { Warning } from './guards.js';

export interface ModelPick {
  /** The pick as it was typed. */
  readonly raw: string;
  readonly model: string;
  readonly display_provider: string | null;
}

export interface PendingSwitch extends ModelPick {
  readonly confirm_expensive_model: boolean;
}

/** What a model's name stood for at some time. */
export interface Serving {
  readonly id: string;
  readonly provider: string | null;
  readonly prices: readonly Dollars[];
}

/** Tells the user why a pending pick was dropped, or what has changed about the session's model. */
export interface Notice {
  readonly code: string;
  readonly message: string;
}

export interface Session {
  readonly id: string;
  readonly model: string;
  readonly display_provider: string | null;
  /** The warnings that the user accepted for the current model. */
  readonly consent: readonly Warning[];
  /** What the model's name stood for when the user last heard of it. */
  readonly serving?: Serving;
  /** The labels that it was created with, which all of its calls carry. */
  readonly labels?: Labels;
  /** When the running turn times out, in milliseconds since 1970; null between turns. */
  readonly turn_expires_at: number | null;
  readonly pending: {
    readonly pick: PendingSwitch;
    readonly consent: readonly Warning[];
    readonly serving?: Serving;
  } | null;
  /** From the start of the latest turn, and from any pick since. */
  readonly notices: readonly Notice[];
  readonly history_tokens: number;
  /** The key that created it. */
  readonly owner?: string;
  /** The plan that records its switches, and takes its calls that name none. */
  readonly plan?: string;
  /** The holds of the calls that make up a turn which nobody started. It ends with the last of them. */
  readonly turn_holds?: readonly string[];
}

/** The part of a session that bears on a call. */
export type SessionModel = Pick<Session, 'model' | 'display_provider' | 'consent'>;

export function isRunning(session: Session, now: number): boolean {
  return session.turn_expires_at !== null && now < session.turn_expires_at;
}

export function endTurn(session: Session, historyTokens = session.history_tokens): Session {
  return { ...session, turn_expires_at: null, turn_holds: undefined, history_tokens: historyTokens };
}

/** Keeps a turn running for as long as a call's hold lasts. With none running, the call is a turn by itself. */
export function joinTurn(session: Session, hold: { id: string; expires_at: number }, now: number): Session {
  const others = isRunning(session, now) ? session.turn_holds : [];
  return {
    ...session,
    turn_holds: others && [...others, hold.id],
    turn_expires_at: Math.max(session.turn_expires_at ?? 0, hold.expires_at),
  };
}

export function extendTurn(session: Session, until: number, now: number): Session {
  return isRunning(session, now)
    ? { ...session, turn_expires_at: Math.max(session.turn_expires_at ?? 0, until) }
    : session;
}

/** Notes how long the history has become, and ends a turn that was made up of calls alone with the last of them. */
export function leaveTurn(
  session: Session,
  holdId: string,
  history_tokens = session.history_tokens,
): Session {
  const turn_holds = session.turn_holds?.filter((id) => id !== holdId);
  return turn_holds?.length === 0
    ? endTurn(session, history_tokens)
    : { ...session, history_tokens, turn_holds };
}
