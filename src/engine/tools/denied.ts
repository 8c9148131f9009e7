import * as z from 'zod';
import { reachesPlan } from '../../core/permissions.js';
import { idSchema } from '../../core/input.js';
import { guardrailsOf, newPlan } from '../../core/plans/plan.js';
import { accept, type Outcome } from '../../core/refusal.js';
import { isAlwaysDenied } from '../../core/tools/rules.js';
import type { Context } from '../context.js';
import { lineageOf } from '../plans/lineage.js';

export const toolNamesSchema = z.strictObject({ names: z.array(z.string()), plan: idSchema.optional() });

export type ToolNames = z.output<typeof toolNamesSchema>;

/** Those of the named tools that no call could pass, in `plan` or else in a new plan of the caller's. */
export async function alwaysDenied(
  { store, policy, caller }: Context,
  { names, plan: id = caller.plan }: ToolNames,
): Promise<Outcome<string[]>> {
  const stored = id === undefined ? undefined : await store.get('plan', id);
  const plan = stored && reachesPlan(caller, stored) ? stored : newPlan('');
  const confirmations = (await lineageOf(store, plan)).flatMap(
    (each) => guardrailsOf(each, policy).required_confirmations ?? [],
  );
  return accept(names.filter((name) => isAlwaysDenied(policy, { name }, confirmations)));
}
