import type { AuditEntry } from '../audit/entry.js';
import type { Audited, DenialFacts } from '../audit/event.js';
import type { Warning } from './guards.js';
import type { Session } from './session.js';

export interface SwitchFacts extends Omit<Partial<DenialFacts>, 'code'> {
  readonly code?: string;
  readonly model?: string;
  readonly confirmed?: boolean;
  readonly deferred?: boolean;
  readonly warnings?: readonly Warning[];
  readonly session_id: string;
  readonly from_model: string;
}

export type ModelSwitched = Audited<'model_switch', AuditEntry['result'], SwitchFacts>;

export type SessionEvent = ModelSwitched | { readonly type: 'session_changed'; readonly session: Session };
