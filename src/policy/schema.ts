import * as z from 'zod';
import { guardrailsSchema } from '../core/plans/guardrails.js';
import { COMES_AND_GOES, FACTS, UNTRIED, WORDS } from './key-facts.js';
import { textSchema } from './section.js';
import { budgetSchema } from './sections/budgets.js';
import { gateSchema } from './sections/gates.js';
import { guardsSchema } from './rules/guards.js';
import { labelsSectionSchema } from './sections/labels.js';
import { modelRuleSchema } from './rules/models.js';
import { modelSchema } from './sections/models.js';
import { receiverSchema } from './sections/notify.js';
import { providerSchema } from './sections/providers.js';
import { routingSchema } from './sections/routing.js';
import {
  approvalsSchema,
  holdsSchema,
  mediaSchema,
  retentionSchema,
  runsSchema,
} from './sections/settings.js';
import { toolsSchema } from './rules/tools.js';

export const policySchema = z.strictObject({
  $schema: z
    .string()
    .optional()
    .describe('Where an editor finds this schema.')
    .register(FACTS, { ...WORDS, ignored: true }),
  version: z
    .literal(1)
    .optional()
    .describe('The version of the policy format.')
    .register(FACTS, { ...WORDS, ignored: true }),
  revision: z
    .union([z.string(), z.number()], { error: 'must be a label, such as autumn-prices' })
    .nullish()
    .describe('Your name for this version, which the audit trail records.')
    .register(FACTS, { ...WORDS, ignored: true }),
  labels: labelsSectionSchema
    .nullish()
    .describe(
      'The labels that calls may carry. One that is absent is "". A list of their names will also do.',
    )
    .register(FACTS, { noun: 'The labels', untried: UNTRIED.declarations }),
  providers: z
    .record(
      z.string(),
      providerSchema.register(FACTS, {
        noun: 'The provider {1}',
        entry: COMES_AND_GOES,
        untried: UNTRIED.outside,
      }),
    )
    .nullish()
    .describe('Where model calls go.'),
  catalogs: z
    .array(textSchema)
    .nullish()
    .describe('LiteLLM or models.dev JSON files, relative to this file. A later one wins.')
    .register(FACTS, { untried: 'Facts that come from a catalog are not changed' }),
  models: z
    .record(
      z.string(),
      modelSchema.register(FACTS, {
        noun: 'The model {1}',
        entry: {
          added: ['looser', 'Callers may now choose it.'],
          removed: ['other', 'Nothing is known of it now, so no guard sees its price or its use of data.'],
        },
      }),
    )
    .nullish()
    .describe(
      'What is known of each model. A fact that is left out comes from a catalog, or else is unknown.',
    ),
  routing: routingSchema.nullish().describe('Which model does which kind of work.'),
  model_rules: z
    .array(modelRuleSchema)
    .nullish()
    .describe('Hard limits on models, which no consent or pin overrides.'),
  guards: guardsSchema.nullish().describe('What makes a model choice need consent.'),
  tools: toolsSchema.nullish().describe('Which tool calls are allowed, wait for approval, or are denied.'),
  guardrails: guardrailsSchema.nullish().describe('The limits of each plan, unless it was given its own.'),
  holds: holdsSchema.nullish().describe('What a call does when its worst case does not fit.'),
  approvals: approvalsSchema.nullish().describe('What a request does while it needs an approval.'),
  runs: runsSchema.nullish().describe("How the gateway makes one plan of an agent's run."),
  budgets: z
    .record(
      z.string(),
      budgetSchema.register(FACTS, {
        noun: 'The budget {1}',
        entry: {
          added: ['other', 'Calls that name it were refused, and now spend from it.'],
          removed: ['other', 'Calls that name it are refused.'],
        },
      }),
    )
    .nullish()
    .describe('Limits that many plans share.'),
  gates: z
    .record(
      z.string(),
      gateSchema.register(FACTS, {
        noun: 'The gate {1}',
        entry: {
          added: ['other', 'Runs that name it were refused, and now its rules decide.'],
          removed: ['other', 'Runs that name it are refused.'],
        },
      }),
    )
    .nullish()
    .describe('Checks that a run must pass before it starts.'),
  media: mediaSchema.nullish().describe('How recordings are kept and processed.'),
  notify: z
    .array(
      receiverSchema.register(FACTS, {
        noun: 'The receiver {1}',
        entry: {
          added: ['other', 'Messages now go to the address in that variable.'],
          removed: ['other', 'It is no longer told of anything.'],
        },
      }),
    )
    .nullish()
    .describe('Who is told of approvals, alerts and failures.'),
  retention: retentionSchema
    .nullish()
    .describe('When old history is removed. Default: never.')
    .register(FACTS, { untried: 'They say how long history is kept, and decide nothing' }),
});

/** The JSON Schema for editors. It knows shapes only: names, prices and CEL are left to the check. */
export function policyJsonSchema(): object {
  // Editors understand draft 7 best.
  return { title: 'Holdpoint policy', ...z.toJSONSchema(policySchema, { io: 'input', target: 'draft-7' }) };
}
