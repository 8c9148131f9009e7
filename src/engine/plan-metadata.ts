import type { AuditEntry } from '../core/audit/entry.js';
import {
  type CheckedMetadata,
  checkMetadata,
  type PlanMetadata,
  raiseCounters,
} from '../core/plans/metadata.js';
import { newPlan, type Plan } from '../core/plans/plan.js';
import { accept, type Outcome } from '../core/refusal.js';
import { appendEntry } from './audit/chain.js';
import type { Context } from './context.js';
import { checkId } from './input.js';
import { findPlan } from './plans.js';
import { eachLink, type Transaction } from './store.js';

function writeMetadata(
  context: Context,
  transaction: Transaction,
  stored: Plan,
  parts: CheckedMetadata,
): Plan {
  const guardrails = parts.guardrails ?? stored.guardrails;
  const guardrails_copied = parts.guardrails ? undefined : stored.guardrails_copied;
  const counters = raiseCounters(stored.counters, parts.counters);
  let plan = appendEntry(transaction, { ...stored, guardrails, guardrails_copied, counters }, 'load', {
    timestamp: new Date(context.clock.now()).toISOString(),
    event_type: 'metadata_load',
    result: 'allowed',
    reason: 'Plan metadata was loaded.',
    context: {
      actor: context.caller.name,
      policy_revision: context.policy.revision,
      policy_hash: context.policy.hash,
      guardrails: parts.guardrails ?? null,
      counters: parts.counters ?? null,
      entries: parts.entries?.length ?? null,
    },
  });
  if (parts.entries) {
    // The old entries leave the visible trail, but stay in the chain.
    plan = { ...plan, trail: { ...plan.trail, visible_from: plan.trail.length + 1, visible_count: 0 } };
    for (const entry of parts.entries) plan = appendEntry(transaction, plan, 'loaded', entry);
  }
  transaction.put('plan', plan);
  return plan;
}

async function metadataOf(
  { store }: Context,
  { id, guardrails, counters, trail }: Plan,
): Promise<PlanMetadata> {
  const entries: AuditEntry[] = [];
  // The chain only grows, so reading up to this plan's length gives one consistent moment.
  for await (const link of eachLink(store, id, trail.visible_from - 1)) {
    if (link.seq > trail.length) break;
    if (link.origin !== 'load') entries.push(JSON.parse(link.entry) as AuditEntry);
  }
  return { guardrails, counters, audit_trail: { entries } };
}

/** Validates every part, then writes all of them in one transaction. */
export async function loadPlan(
  context: Context,
  id: string,
  metadata: unknown,
): Promise<Outcome<PlanMetadata>> {
  const checkedId = checkId('plan', id);
  if (!checkedId.ok) return checkedId;
  const parts = checkMetadata(metadata, context.limits);
  if (!parts.ok) return parts;
  const plan = await context.store.transact([{ kind: 'plan', id }], (transaction) =>
    writeMetadata(context, transaction, transaction.get('plan', id) ?? newPlan(id, null), parts.value),
  );
  return accept(await metadataOf(context, plan));
}

export async function exportPlan(context: Context, id: string): Promise<Outcome<PlanMetadata>> {
  const plan = await findPlan(context, id);
  return plan.ok ? accept(await metadataOf(context, plan.value)) : plan;
}
