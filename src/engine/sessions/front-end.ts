// Sessions as a chat front end has them: a pick as its user types it, and the answers that it shows.
import { accept, type Outcome, refuse, type Refused } from '../../core/refusal.js';
import type { Picked } from '../../core/sessions/decide.js';
import {
  isRunning,
  type ModelPick,
  type Notice,
  type PendingSwitch,
  type Session,
} from '../../core/sessions/session.js';

const FLAG = '--provider';

function badPick(problem: string): Refused {
  return refuse('invalid_request', `${problem} A pick is a model's name, with an optional ${FLAG} NAME.`);
}

export function parsePick(raw: string): Outcome<ModelPick> {
  const words = raw.split(/\s+/).filter(Boolean);
  const nameWords: string[] = [];
  let provider: string | undefined;
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? '';
    if (!word.startsWith('--')) {
      nameWords.push(word);
      continue;
    }
    if (word !== FLAG && !word.startsWith(`${FLAG}=`)) return badPick(`${word} is not a known flag.`);
    if (provider !== undefined) return badPick(`${FLAG} is given twice.`);
    provider = word === FLAG ? words[++index] : word.slice(FLAG.length + 1);
    if (provider === undefined || provider.startsWith('--')) return badPick(`${FLAG} has no name after it.`);
  }
  if (nameWords.length === 0) return badPick('The pick names no model.');
  const unquoted = provider?.replace(/^(["'])(.*)\1$/, '$2');
  return accept({ raw, model: nameWords.join(' '), display_provider: unquoted || null });
}

export interface SessionView {
  readonly session_id: string;
  readonly model: string;
  readonly display_provider: string | null;
  readonly running: boolean;
  readonly pending_model_switch: PendingSwitch | null;
  readonly notices: readonly Notice[];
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

export function viewSwitch({ model, question, deferred = false, notices = [] }: Picked): SwitchResult {
  return {
    key: 'model',
    value: model,
    deferred,
    confirm_required: question !== undefined,
    confirm_message: question ?? '',
    ...(notices.length > 0 && { notices }),
  };
}
