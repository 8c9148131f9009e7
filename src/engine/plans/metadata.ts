import { refuseRole } from '../../core/access/permissions.js';
import type { AuditEntry } from '../../core/audit/entry.js';
import { decideLoad } from '../../core/plans/decide.js';
import { checkMetadata, type PlanMetadata } from '../../core/plans/metadata.js';
import type { Plan } from '../../core/plans/plan.js';
import { accept, type Outcome } from '../../core/refusal.js';
import type { Context } from '../context.js';
import { execute, planKey } from '../execute.js';
import { checkId } from '../input.js';
import { eachLink } from '../store.js';
import { findPlan } from './plans.js';

async function visibleTrail({ store }: Context, { id, trail }: Plan): Promise<AuditEntry[]> {
  const entries: AuditEntry[] = [];
  // The chain only grows, so reading up to this plan's length gives one consistent moment.
  for await (const link of eachLink(store, id, trail.visible_from - 1)) {
    if (link.seq > trail.length) break;
    if (link.origin !== 'load') entries.push(JSON.parse(link.entry) as AuditEntry);
  }
  return entries;
}

function metadataOf({ guardrails, counters }: Plan, entries: readonly AuditEntry[]): PlanMetadata {
  return { guardrails, counters, audit_trail: { entries } };
}

/** Validates every part, then writes all of them in one transaction. */
export async function loadPlan(
  context: Context,
  id: string,
  metadata: unknown,
): Promise<Outcome<PlanMetadata>> {
  const checkedId = refuseRole(context.caller, 'plan.load') ?? checkId('plan', id);
  if (!checkedId.ok) return checkedId;
  const parts = checkMetadata(metadata, context.limits);
  if (!parts.ok) return parts;
  const plan = await execute(context, [planKey(id)], (scope, state) =>
    decideLoad(scope, state, id, parts.value),
  );
  return accept(metadataOf(plan, parts.value.entries ?? (await visibleTrail(context, plan))));
}

export async function exportPlan(context: Context, id: string): Promise<Outcome<PlanMetadata>> {
  const plan = await findPlan(context, id);
  return plan.ok ? accept(metadataOf(plan.value, await visibleTrail(context, plan.value))) : plan;
}
