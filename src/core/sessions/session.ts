import type { Warning } from './guards.js';
import type { ModelPick } from './pick.js';

export interface PendingSwitch extends ModelPick {
  readonly confirm_expensive_model: boolean;
}

/** Tells the user why a pending pick was dropped. */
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
  /** When the running turn times out, in milliseconds since 1970; null between turns. */
  readonly turn_expires_at: number | null;
  readonly pending: { readonly pick: PendingSwitch; readonly consent: readonly Warning[] } | null;
  /** From the start of the latest turn. */
  readonly notices: readonly Notice[];
  readonly history_tokens: number;
  /** The key that created it. */
  readonly owner?: string;
  /** The plan that records its switches, and takes its calls that name none. */
  readonly plan?: string;
  /** The holds of the calls that make up a turn which nobody started. It ends with the last of them. */
  readonly turn_holds?: readonly string[];
}

export interface SessionView {
  readonly session_id: string;
  readonly model: string;
  readonly display_provider: string | null;
  readonly running: boolean;
  readonly pending_model_switch: PendingSwitch | null;
  readonly notices: readonly Notice[];
}

export function isRunning(session: Session, now: number): boolean {
  return session.turn_expires_at !== null && now < session.turn_expires_at;
}

export function viewSession(session: Session, now: number): SessionView {
  return {
    session_id: session.id,
    model: session.model,
    display_provider: session.display_provider,
    running: isRunning(session, now),
    pending_model_switch: session.pending?.pick ?? null,
    notices: session.notices,
  };
}
