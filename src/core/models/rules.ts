import type { Labels } from '../labels.js';
import { refuse, type Refused } from '../refusal.js';
import { type Judgement, type ModelRule, type Ruled, rulesOn } from '../rules/rule.js';
import type { Model } from './model.js';

/** What a rule sees as `model`. A fact that is unknown is undefined. */
export function factsForRules({ name, id, provider, tags, trains_on_data }: Model): Map<string, unknown> {
  return new Map(Object.entries({ name, id, provider: provider ?? undefined, tags, trains_on_data }));
}

function refuseByRule({ name, path, message }: ModelRule, model: Model, judgement: Judgement): Refused {
  const { error, failed } = judgement;
  const more = { rule: path, details: { model: model.name } };
  const forbids = `The rule "${name}" forbids "${model.name}"`;
  if (error === undefined)
    return refuse('model_forbidden', `${forbids}. ${message ?? 'Choose another model.'}`, more);
  const [unknown] =
    [...factsForRules(model)].find(
      ([fact, value]) => value === undefined && failed?.reads.includes(`model.${fact}`),
    ) ?? [];
  if (unknown === undefined) {
    const failure = `The rule "${name}" could not be evaluated for "${model.name}": ${error}.`;
    return refuse('rule_error', `${failure} Mend the rule or the labels.`, more);
  }
  const remedy = `Add "${unknown}" under models.${model.name}, or choose another model.`;
  const sentences = [`${forbids}, as model.${unknown} is unknown.`, message, remedy];
  return refuse('model_forbidden', sentences.filter(Boolean).join(' '), more);
}

/** Refuses a model that a rule forbids for these labels, or else one for which a rule has no answer. */
export function checkModelRules(policy: Ruled, model: Model, labels: Labels = {}): Refused | undefined {
  let unanswered: Refused | undefined;
  for (const rule of rulesOn(policy, 'model')) {
    const judgement = rule.judge({ model, labels });
    if (!judgement.applies && judgement.error === undefined) continue;
    const refused = refuseByRule(rule, model, judgement);
    if (refused.error.code === 'model_forbidden') return refused;
    unanswered ??= refused;
  }
  return unanswered;
}
