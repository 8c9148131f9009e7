import type { AuditEntry, AuditOrigin } from '../../core/audit/entry.js';
import type { AuditedEvent, Recorded } from '../../core/events.js';
import { sha256 } from '../../core/hash.js';
import { planIn } from '../../core/plans/lineage.js';
import type { AuditLink, Transaction } from '../store.js';

export function linkHash(
  previous: string,
  { plan, seq, origin, entry }: Pick<AuditLink, 'plan' | 'seq' | 'origin' | 'entry'>,
): string {
  return sha256(`${previous}\n${plan}\n${seq}\n${origin}\n${entry}`);
}

function entryOf({ type, at, rule, result, reason, actor, policy, facts }: AuditedEvent): object {
  return {
    timestamp: new Date(at).toISOString(),
    event_type: type,
    guard_name: type === 'metadata_load' ? undefined : (rule ?? null),
    result,
    reason,
    context: { actor, policy_revision: policy.revision, policy_hash: policy.hash, ...facts },
  };
}

/** The event that one of Holdpoint's own entries was written for. An entry that was `loaded` is not one. */
export function recordedEvent({ plan, entry }: Pick<AuditLink, 'plan' | 'entry'>): Recorded {
  const {
    timestamp,
    event_type: type,
    guard_name,
    result,
    reason,
    context,
  } = JSON.parse(entry) as AuditEntry;
  const { actor, policy_revision: revision, policy_hash: hash, ...facts } = context ?? {};
  return {
    type,
    result,
    plan,
    at: Date.parse(timestamp),
    actor,
    policy: { revision, hash },
    rule: guard_name ?? undefined,
    reason,
    facts,
  } as Recorded;
}

/** Appends an event to its plan's hash chain. */
export function appendToTrail(transaction: Transaction, event: AuditedEvent): void {
  const plan = planIn(transaction, event.plan);
  let { trail } = plan;
  function append(origin: AuditOrigin, entry: object): void {
    const link = { plan: plan.id, seq: trail.length + 1, origin, entry: JSON.stringify(entry) };
    const head = linkHash(trail.head, link);
    transaction.append({ hash: head, ...link });
    trail = {
      ...trail,
      length: link.seq,
      head,
      visible_count: trail.visible_count + (origin === 'load' ? 0 : 1),
    };
  }

  append(event.type === 'metadata_load' ? 'load' : 'decision', entryOf(event));
  if (event.type === 'metadata_load' && event.entries) {
    // The old entries leave the visible trail, but stay in the chain.
    trail = { ...trail, visible_from: trail.length + 1, visible_count: 0 };
    for (const entry of event.entries) append('loaded', entry);
  }
  transaction.put('plan', { ...plan, trail });
}
