import * as z from 'zod';
import { guardrailsSchema } from '../core/plans/guardrails.js';
import { textSchema } from './section.js';
import { approvalsSchema } from './sections/approvals.js';
import { budgetSchema } from './sections/budgets.js';
import { gateSchema } from './sections/gates.js';
import { guardsSchema } from './sections/guards.js';
import { holdsSchema } from './sections/holds.js';
import { labelNameSchema } from './sections/labels.js';
import { mediaSchema } from './sections/media.js';
import { modelRuleSchema } from './sections/model-rules.js';
import { modelSchema } from './sections/models.js';
import { receiverSchema } from './sections/notify.js';
import { providerSchema } from './sections/providers.js';
import { retentionSchema } from './sections/retention.js';
import { routingSchema } from './sections/routing.js';
import { runsSchema } from './sections/runs.js';
import { toolsSchema } from './sections/tools.js';

export const policySchema = z.strictObject({
  $schema: z.string().optional().describe('Where an editor finds this schema.'),
  version: z.literal(1).optional().describe('The version of the policy format.'),
  revision: z
    .union([z.string(), z.number()], { error: 'must be a label, such as autumn-prices' })
    .nullish()
    .describe('A label, repeated in decisions and the audit trail.'),
  labels: z
    .array(labelNameSchema)
    .nullish()
    .describe('The labels that calls may carry. One that is absent is "".'),
  providers: z.record(z.string(), providerSchema).nullish().describe('Where model calls go.'),
  catalogs: z
    .array(textSchema)
    .nullish()
    .describe('LiteLLM or models.dev JSON files, relative to this file. A later one wins.'),
  models: z
    .record(z.string(), modelSchema)
    .nullish()
    .describe('What is known of each model. It wins over a catalog, field by field.'),
  routing: routingSchema.nullish().describe('Which model does which kind of work.'),
  model_rules: z
    .array(modelRuleSchema)
    .nullish()
    .describe('Hard limits on models, which no consent or pin overrides.'),
  guards: guardsSchema.nullish().describe('What makes a model choice need consent.'),
  tools: toolsSchema.nullish().describe('Which tool calls are allowed, wait for approval, or are denied.'),
  guardrails: guardrailsSchema.nullish().describe('The limits of each plan that has none of its own.'),
  holds: holdsSchema.nullish().describe('What a call does when its worst case does not fit.'),
  approvals: approvalsSchema.nullish().describe('What a request does while it needs an approval.'),
  runs: runsSchema.nullish().describe("How the gateway makes one plan of an agent's run."),
  budgets: z
    .record(z.string(), budgetSchema)
    .nullish()
    .describe('Money shared by every plan of the keys that name it.'),
  gates: z.record(z.string(), gateSchema).nullish().describe('Checks that a run must pass before it starts.'),
  media: mediaSchema.nullish().describe('How recordings are kept and processed.'),
  notify: z.array(receiverSchema).nullish().describe('Who is told of approvals, alerts and failures.'),
  retention: retentionSchema.nullish().describe('When old history is removed. Default: never.'),
});

/** The JSON Schema for editors. It knows shapes only: names, prices and CEL are left to the check. */
export function policyJsonSchema(): object {
  // Editors understand draft 7 best.
  return { title: 'Holdpoint policy', ...z.toJSONSchema(policySchema, { io: 'input', target: 'draft-7' }) };
}
