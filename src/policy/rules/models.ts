import * as z from 'zod';
import type { DeclaredLabels } from '../../core/labels.js';
import { factsForRules } from '../../core/models/rules.js';
import type { ModelRule } from '../../core/rules/rule.js';
import { type FieldTypes, labelFields, scopeWithLabels } from '../cel/scope.js';
import { FACTS, WORDS } from '../key-facts.js';
import { conditionSchema, type Member, textSchema } from '../section.js';
import { allOf, readRequirement } from './lower.js';

export const modelRuleSchema = z.strictObject({
  name: textSchema.describe('A name that no other model rule has.').register(FACTS, WORDS),
  when: conditionSchema.optional().describe('CEL over labels and model. Default: always.'),
  require: conditionSchema.describe('CEL over labels and model: name, id, provider, tags, trains_on_data.'),
  message: textSchema.optional().describe('What a refusal says.').register(FACTS, WORDS),
});

export const MODEL_FIELDS: FieldTypes = new Map([
  ['name', 'string'],
  ['id', 'string'],
  ['provider', 'string'],
  ['tags', 'list<string>'],
  ['trains_on_data', 'bool'],
]);

export function readModelRule(member: Member, declared: DeclaredLabels): ModelRule | undefined {
  const rule = member.open(modelRuleSchema);
  if (!rule) return undefined;
  const name = rule.read('name')?.trim();
  const conditions = readRequirement(member, scopeWithLabels(declared, { model: MODEL_FIELDS })) ?? [];
  const message = rule.read('message');
  if (name === undefined) return undefined;
  const [forwards, backwards] = [allOf(conditions), allOf(conditions.toReversed())];
  return {
    subject: 'model',
    name,
    path: `model_rules.${name}`,
    at: member.at,
    conditions,
    effect: 'deny',
    message,
    judge({ model, labels }) {
      const values = { model: factsForRules(model), labels: labelFields(labels) };
      const judgement = forwards(values);
      if (judgement.error === undefined) return judgement;
      // A model that meets the requirement passes, even if a fact that `when` reads is unknown.
      const other = backwards(values);
      return other.applies || other.error !== undefined ? judgement : other;
    },
  };
}
