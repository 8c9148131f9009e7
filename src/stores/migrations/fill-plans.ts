import * as z from 'zod';
import { type Guardrails, guardrailsSchema } from '../../core/plans/guardrails.js';
import type { Plan } from '../../core/plans/plan.js';
import type { RecordChange } from '../workspace.js';

// Format 1 stored a copy of the policy's guardrails in each plan, with a gate's grants mixed in.

const entrySchema = z.object({
  event_type: z.string(),
  context: z.object({ grants: guardrailsSchema.nullish(), guardrails: z.unknown().optional() }),
});

/** Keeps, for each plan that a gate started and no load has since given guardrails, what the gate granted. */
export function noteGrants(grants: Map<string, Guardrails | null>, plan: string, entry: unknown): void {
  const { event_type, context } = entrySchema.safeParse(entry).data ?? {};
  if (event_type === 'preflight') grants.set(plan, context?.grants ?? null);
  if (event_type === 'metadata_load' && context?.guardrails) grants.delete(plan);
}

/** Takes the policy's copy out of a plan. One whose guardrails were loaded needs no change. */
export function withoutCopy(
  before: Plan & { readonly guardrails_copied?: boolean },
  grants: ReadonlyMap<string, Guardrails | null>,
): RecordChange[] {
  const { guardrails_copied, ...plan } = before;
  if (!guardrails_copied && !grants.has(plan.id)) return [];
  const after = { ...plan, guardrails: null, overrides: grants.get(plan.id) ?? undefined };
  return [{ kind: 'plan', id: plan.id, before, after }];
}
