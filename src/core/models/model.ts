import type { Money } from '../money.js';
import { refuse, type Refused } from '../refusal.js';
import { suggestion } from '../suggest.js';

/** The name of a provider's API, as the policy writes it. */
export type Api = string;

/** Each rate is for a million tokens. */
interface Rates {
  readonly input?: Money;
  readonly output?: Money;
}

/** What rules read of a price. It may have further rates and fees, which only pricing reads. */
export interface Price extends Rates {
  /** The rates for long requests. */
  readonly tiers?: readonly (Rates & { readonly above_tokens: number })[];
  /** A model that has a rate for images in its output may draw unasked. */
  readonly output_image?: Money;
}

/** What is known of a model. A fact that is absent is unknown, which is not the same as false. */
export interface ModelFacts {
  readonly tool_calling?: boolean;
  readonly reasoning?: boolean;
  readonly vision?: boolean;
  readonly context_tokens?: number;
  readonly max_output_tokens?: number;
  readonly trains_on_data?: boolean;
  /** The wire format that its provider speaks. */
  readonly api?: Api;
  readonly price: Price;
}

export interface Model extends ModelFacts {
  readonly name: string;
  /** Its name at the provider and in a catalog. */
  readonly id: string;
  /** The provider that the policy declares for it. */
  readonly provider: string | null;
  /** Unknown for a model that the policy does not declare. */
  readonly tags?: readonly string[];
  /** Other names that a caller may use for it, in which `*` is any text. */
  readonly aliases?: readonly string[];
  /** Tried in turn when it is named outright and its provider is unavailable. */
  readonly fallbacks?: readonly string[];
}

export interface Models {
  /** A model of the policy, or else of a catalog. */
  find(name: string): Model | undefined;
  /** The declared model that a caller means by a name, or else that name. */
  resolve(name: string): string;
  /** The names under the policy's `models`. */
  readonly declared: readonly string[];
  /** The declared names, then those of the catalogs. */
  names(): Iterable<string>;
}

/** The lines of a policy that would serve a model, to a caller of `api` if that is known. */
export function linesToAdd(models: Models, name: string, api: Api = 'any'): string {
  const served = models.declared.flatMap((each) => models.find(each) ?? []).filter((each) => each.provider);
  const alike = served.find((each) => each.api === api || api === 'any');
  const quoted = (text: string): string => (/^[a-z][\w./-]*$/i.test(text) ? text : JSON.stringify(text));
  const price = models.find(name) ? '' : ', price: { input: DOLLARS, output: DOLLARS }';
  const entry = `models:\n  ${quoted(name)}: { provider: ${quoted(alike?.provider ?? 'PROVIDER')}${price} }`;
  if (!alike || models.declared.includes(name)) return entry;
  return `${entry}\nOr have a model such as "${alike.name}" answer for it, with this in that model's entry:\n    aliases: [${quoted(name)}]`;
}

export function refuseUnknownModel(models: Models, name: string, api?: Api): Refused {
  const hint = suggestion(name, models.names());
  return refuse(
    'unknown_model',
    `The model "${name}" is in neither the policy's models nor a catalog.${hint} To use it, add it under models, with its prices for a million tokens:\n${linesToAdd(models, name, api)}`,
    { rule: 'models', details: { model: name } },
  );
}

export const longestOutput = (model: Model): number | undefined =>
  model.max_output_tokens ?? model.context_tokens;

/** A model that nothing describes can still be called, with every fact about it unknown. */
export function modelNamed({ models }: { readonly models: Models }, name: string): Model {
  return models.find(name) ?? { name, id: name, provider: null, price: {} };
}
