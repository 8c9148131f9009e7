import { longestOutput, type Model, type Models } from '../models/model.js';
import { type FurtherModel, mayAnswer } from '../models/pricing.js';
import type { Policy } from '../policy.js';
import { accept, type Outcome, refuse } from '../refusal.js';
import type { CallRequest } from './request.js';

// The models that a request names beside its own.

/** A model of the same provider as `own`, by its name in the policy or by its id. */
export function findBeside(models: Models, own: Model, name: string): Model | undefined {
  const byId = [own, ...models.declared.map((each) => models.find(each))].filter((each) => each?.id === name);
  return [models.find(name), ...byId, models.find(models.resolve(name))].find(
    (each) => each?.provider === own.provider,
  );
}

export function findFurtherModels(
  { models }: Pick<Policy, 'models'>,
  own: Model,
  { further_models = [] }: CallRequest,
): Outcome<readonly FurtherModel[]> {
  const found: FurtherModel[] = [];
  for (const asked of further_models) {
    const name = asked.model;
    const model = findBeside(models, own, name);
    if (!model) {
      const served = own.provider === null ? '' : `, with the provider "${own.provider}"`;
      return refuse(
        'unknown_model',
        `The request also names the model "${name}", which the policy does not have beside "${own.name}". Add it under models${served}, or take it out of the request.`,
        { rule: 'models', details: { model: name } },
      );
    }
    found.push({ model, asked });
  }
  return accept(found);
}

/** The ids of the further models that the request calls by another name, if there are any. */
export function furtherModelIds(further: readonly FurtherModel[] = []): Record<string, string> | undefined {
  const renamed = further.filter(({ model, asked }) => model.id !== asked.model);
  return renamed.length > 0
    ? Object.fromEntries(renamed.map(({ model, asked }) => [asked.model, model.id]))
    : undefined;
}

/** An output limit that providers take for any model. */
export const SAFE_OUTPUT_LIMIT = 4096;

/** Of the models that may answer: the `longest` output with no limit, if known, and the highest limit that is `accepted`. */
export function outputRange(
  own: Model,
  further: readonly FurtherModel[],
): { readonly longest: number | undefined; readonly accepted: number } {
  const models = [own, ...further.filter(mayAnswer).map(({ model }) => model)];
  const longest = Math.max(...models.map((model) => longestOutput(model) ?? Infinity));
  return {
    longest: longest === Infinity ? undefined : longest,
    accepted: Math.min(...models.map((model) => model.max_output_tokens ?? SAFE_OUTPUT_LIMIT)),
  };
}
