import { storePrice, worstCase } from '../../modules/pricing/cost.js';
import type { PriceOptions } from '../../modules/pricing/options.js';
import type { Model, Models } from '../models/model.js';
import type { Money } from '../money.js';
import type { Policy } from '../policy.js';
import { accept, type Outcome, refuse } from '../refusal.js';
import type { Hold } from './hold.js';
import type { CallRequest, FurtherModelInput } from './request.js';

// The models that a request names beside its own: which they are, and what they add to its hold.

export interface FurtherModel {
  readonly model: Model;
  readonly asked: FurtherModelInput;
}

const mayAnswer = ({ runs }: FurtherModelInput): boolean => runs === 'instead' || runs === 'after';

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

export function holdFurtherModels(
  own: Model,
  further: readonly FurtherModel[] = [],
): Pick<Hold, 'model_id' | 'further'> {
  if (further.length === 0) return own.id === own.name ? {} : { model_id: own.id };
  return {
    model_id: own.id,
    further: further.map(({ model: { name, id, price }, asked }) => ({
      name,
      id,
      price: storePrice(price),
      may_answer: mayAnswer(asked),
    })),
  };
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

const longestOutput = (model: Model): number | undefined => model.max_output_tokens ?? model.context_tokens;

/** Of the models that may answer: the `longest` output with no limit, if known, and the highest limit that is `accepted`. */
export function outputRange(
  own: Model,
  further: readonly FurtherModel[],
): { readonly longest: number | undefined; readonly accepted: number } {
  const standIns = further.filter(({ asked }) => mayAnswer(asked));
  const models = [own, ...standIns.map(({ model }) => model)];
  const longest = Math.max(...models.map((model) => longestOutput(model) ?? Infinity));
  return {
    longest: longest === Infinity ? undefined : longest,
    accepted: Math.min(...models.map((model) => model.max_output_tokens ?? SAFE_OUTPUT_LIMIT)),
  };
}

// Several times the summaries that providers write.
const SUMMARY_TOKENS = 8192;

/** The most that a call can cost with `tokens` of output for each choice, whichever of its models run. */
export function worstCaseOfCall(
  own: Model,
  further: readonly FurtherModel[],
  request: CallRequest,
  inputBound: (model: Model) => number,
  tokens: number,
): Outcome<Money> {
  const { images = 0, audio_seconds = 0, choices, options = {} } = request;
  if (options.unnamed_models) {
    return refuse(
      'price_unknown',
      'The request lets the provider choose further models, so nothing says what it costs. Name each of them in the request.',
      { rule: 'models', details: { model: own.name } },
    );
  }
  const pass = (model: Model, input: number, output: number, asked: PriceOptions): Outcome<Money> =>
    worstCase(model, { input_tokens: input, output_tokens: output, images, audio_seconds, options: asked });

  function attempt(model: Model, limit: number, asked: PriceOptions): Outcome<Money> {
    const input = inputBound(model);
    if (!options.compaction) return pass(model, input, limit * choices, asked);
    const summary = pass(model, input, SUMMARY_TOKENS, asked);
    const answer = pass(model, input, limit * choices, asked);
    return summary.ok && answer.ok ? accept(summary.value + answer.value) : answer;
  }

  function advice(model: Model, { max_output_tokens, uses = 1 }: FurtherModelInput): Outcome<Money> {
    const output = max_output_tokens ?? longestOutput(model) ?? tokens;
    // It reads the conversation so far, with the reply and its own earlier advice.
    const read = (request.input_tokens ?? 0) + tokens + Math.max(0, uses - 1) * output;
    const input = Math.min(read, model.context_tokens ?? Infinity);
    const once = pass(model, input, output, { one_hour_cache: options.one_hour_cache });
    return once.ok ? accept(once.value * BigInt(uses)) : once;
  }

  const first = attempt(own, tokens, options);
  if (!first.ok) return first;
  let [answer, besides] = [first.value, 0n];
  for (const { model, asked } of further) {
    if (asked.runs === 'tool') continue;
    const cost =
      asked.runs === 'advisor'
        ? advice(model, asked)
        : attempt(model, asked.max_output_tokens ?? tokens, {
            ...options,
            speed: asked.speed ?? options.speed,
          });
    if (!cost.ok) return cost;
    if (asked.runs !== 'instead') besides += cost.value;
    else if (cost.value > answer) answer = cost.value;
  }
  return accept(answer + besides);
}
