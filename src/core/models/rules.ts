import { describeError } from '../errors.js';
import type { Labels } from '../labels.js';
import { refuse, type Refused } from '../refusal.js';
import type { Model } from './model.js';

/** A condition over a model and a request's labels. */
export interface ModelCondition {
  /** As the policy writes it. */
  readonly text: string;
  /** Throws when it has no answer, as when it needs a fact that is unknown. */
  readonly holds: (model: Model, labels: Labels) => boolean;
  /** The fields that it names, such as `model.tags`. */
  readonly reads: readonly string[];
}

/** A hard limit on which models may serve a request. No consent or pin overrides it. */
export interface ModelRule {
  readonly name: string;
  readonly when?: ModelCondition;
  readonly require: ModelCondition;
  readonly message?: string;
}

/** What a rule sees as `model`. A fact that is unknown is undefined. */
export function factsForRules({ name, id, provider, tags, trains_on_data }: Model): Map<string, unknown> {
  return new Map(Object.entries({ name, id, provider: provider ?? undefined, tags, trains_on_data }));
}

function refuseByRule(modelRule: ModelRule, model: Model, labels: Labels): Refused | undefined {
  const { name, when, require, message } = modelRule;
  let failure: { readonly error: unknown; readonly reads: readonly string[] } | undefined;
  function answer({ holds, reads }: ModelCondition): boolean | undefined {
    try {
      return holds(model, labels);
    } catch (error) {
      failure ??= { error, reads };
      return undefined;
    }
  }
  if ((when && answer(when) === false) || answer(require) === true) return undefined;

  const more = { rule: `model_rules.${name}`, details: { model: model.name } };
  const forbids = `The rule "${name}" forbids "${model.name}"`;
  if (!failure) return refuse('model_forbidden', `${forbids}. ${message ?? 'Choose another model.'}`, more);
  const { error, reads } = failure;
  const [unknown] =
    [...factsForRules(model)].find(
      ([fact, value]) => value === undefined && reads.includes(`model.${fact}`),
    ) ?? [];
  if (unknown === undefined) {
    const cause = describeError(error).replace(/\.$/, '');
    return refuse(
      'rule_error',
      `The rule "${name}" could not be evaluated for "${model.name}": ${cause}. Mend the rule or the labels.`,
      more,
    );
  }
  const remedy = `Add "${unknown}" under models.${model.name}, or choose another model.`;
  const sentences = [`${forbids}, as model.${unknown} is unknown.`, message, remedy];
  return refuse('model_forbidden', sentences.filter(Boolean).join(' '), more);
}

/** Refuses a model that a rule forbids for these labels, or for which a rule has no answer. */
export function checkModelRules(
  { model_rules }: { readonly model_rules: readonly ModelRule[] },
  model: Model,
  labels: Labels = {},
): Refused | undefined {
  const refusals = model_rules.flatMap((rule) => refuseByRule(rule, model, labels) ?? []);
  return refusals.find(({ error }) => error.code === 'model_forbidden') ?? refusals[0];
}
