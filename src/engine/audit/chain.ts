import { hash } from 'node:crypto';
import { amend } from '../../core/amend.js';
import type { AuditEntry, AuditOrigin } from '../../core/audit/entry.js';
import type { Plan } from '../../core/plans/plan.js';
import type { PolicyStamp } from '../../core/policy.js';
import type { Refusal } from '../../core/refusal.js';
import type { Context } from '../context.js';
import { isoTime } from '../iso-time.js';
import type { AuditLink, Transaction } from '../store.js';

export function linkHash(previous: string, { plan, seq, origin, entry }: Omit<AuditLink, 'hash'>): string {
  return hash('sha256', `${previous}\n${plan}\n${seq}\n${origin}\n${entry}`);
}

/** Appends to a plan's chain and returns the plan with its new end, which the caller must put. */
export function appendEntry(
  transaction: Transaction,
  plan: Plan,
  origin: AuditOrigin,
  entry: AuditEntry,
): Plan {
  const { trail } = plan;
  const [seq, text] = [trail.length + 1, JSON.stringify(entry)];
  const head = linkHash(trail.head, { plan: plan.id, seq, origin, entry: text });
  transaction.append({ plan: plan.id, seq, origin, entry: text, hash: head });
  const visible_count = trail.visible_count + (origin === 'load' ? 0 : 1);
  return amend(plan, { trail: { length: seq, head, visible_from: trail.visible_from, visible_count } });
}

export interface Decision {
  readonly event: string;
  readonly result: AuditEntry['result'];
  /** The very moment that the decision went by, where a replay must use the same. Default: now. */
  readonly at?: number;
  readonly rule?: string;
  readonly reason: string;
  /** Plain JSON, with no prompt, reply, argument or secret in it. */
  readonly facts?: object;
  /** The policy behind an earlier decision that this one completes. Default: the current one. */
  readonly policy?: PolicyStamp;
}

export function denial(
  event: string,
  { code, rule, message, details, approval_id }: Refusal,
  facts?: object,
): Decision {
  return { event, result: 'denied', rule, reason: message, facts: { code, details, approval_id, ...facts } };
}

/** Stores `plan` together with the audit entry for the decision that changed it. */
export function recordDecision(
  context: Context,
  transaction: Transaction,
  plan: Plan,
  decision: Decision,
): Plan {
  const { revision, hash } = decision.policy ?? context.policy;
  const recorded = appendEntry(transaction, plan, 'decision', {
    timestamp: isoTime(decision.at ?? context.clock.now()),
    event_type: decision.event,
    guard_name: decision.rule ?? null,
    result: decision.result,
    reason: decision.reason,
    context: { actor: context.caller.name, policy_revision: revision, policy_hash: hash, ...decision.facts },
  });
  transaction.put('plan', recorded);
  return recorded;
}
