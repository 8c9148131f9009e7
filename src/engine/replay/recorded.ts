import type { AuditEntry } from '../../core/audit/entry.js';
import type { CallRequest } from '../../core/calls/request.js';
import type { Usage } from '../../core/costs/usage.js';
import type { Dollars } from '../../core/money.js';
import type { Guardrails } from '../../core/plans/guardrails.js';
import type { Counters } from '../../core/plans/plan.js';
import type { Needs } from '../../core/routing/capabilities.js';
import type { Warning } from '../../core/sessions/guards.js';
import type { Session } from '../../core/sessions/session.js';

/** The facts that the engine's own entries hold. Which of them an entry has depends on its event. */
export interface Facts {
  readonly code?: string;
  readonly parent?: string;
  readonly request?: Omit<CallRequest, 'plan' | 'needs' | 'hold_seconds'> & {
    readonly needs: Omit<Needs, 'length'> & {
      readonly length_at_most?: number;
      readonly length_counted?: number;
    };
  };
  readonly session?: Pick<Session, 'model' | 'display_provider' | 'consent'>;
  readonly consented?: readonly Warning[];
  readonly hold_id?: string;
  readonly held?: Dollars;
  readonly model?: string;
  readonly is_retry?: boolean;

  readonly cost?: Dollars;
  readonly cost_stated?: boolean;
  readonly estimated?: boolean;
  readonly usage?: Usage;
  readonly failed?: boolean;
  readonly corrects_expiry?: boolean;

  readonly tools?: readonly {
    readonly name: string;
    readonly fingerprint: string;
    readonly aliases?: readonly string[];
  }[];
  readonly approvals?: readonly string[];

  readonly grants?: Guardrails | null;
  readonly guardrails?: Guardrails | null;
  readonly counters?: Partial<Counters> | null;
}

export interface Recorded {
  readonly plan: string;
  readonly seq: number;
  readonly event: string;
  readonly allowed: boolean;
  readonly timestamp: string;
  readonly at: number;
  readonly facts: Facts;
}

export function readRecorded({ plan, seq, entry }: { plan: string; seq: number; entry: string }): Recorded {
  const { event_type, result, timestamp, context } = JSON.parse(entry) as Omit<AuditEntry, 'context'> & {
    context: Facts;
  };
  return {
    plan,
    seq,
    event: event_type,
    allowed: result === 'allowed',
    timestamp,
    at: Date.parse(timestamp),
    facts: context,
  };
}

const BYTES_PER_TOKEN = 4;

/** The request as it was made. `guessed` is called if its length is needed and was never counted. */
export function recordedRequest({ plan, facts }: Recorded, guessed: () => void): CallRequest {
  const { length_at_most, length_counted, ...needs } = facts.request?.needs ?? {};
  function count(): number {
    if (length_counted === undefined) guessed();
    return length_counted ?? Math.ceil((length_at_most ?? 0) / BYTES_PER_TOKEN);
  }
  const length = length_at_most === undefined ? undefined : { at_most: length_at_most, count };
  return { kind: 'chat', choices: 1, ...facts.request, plan, hold_seconds: 0, needs: { ...needs, length } };
}
