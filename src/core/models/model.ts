import type { Money } from '../money.js';
import { refuse, type Refused } from '../refusal.js';
import { suggestion } from '../suggest.js';

export const APIS = ['openai', 'anthropic'] as const;
export type Api = (typeof APIS)[number];

export const INPUT_RATES = [
  'input',
  'cache_read',
  'cache_write',
  'cache_write_1h',
  'input_audio',
  'input_image',
] as const;
export const OUTPUT_RATES = ['output', 'reasoning', 'output_audio', 'output_image'] as const;
export const TOKEN_RATES = [...INPUT_RATES, ...OUTPUT_RATES] as const;
export type RateName = (typeof TOKEN_RATES)[number];

/** Each rate is for a million tokens. */
export type TokenRates = { readonly [Name in RateName]?: Money };

export interface PriceTier extends TokenRates {
  readonly above_tokens: number;
}

export interface TokenPrice extends TokenRates {
  /** In rising order of `above_tokens`. */
  readonly tiers?: readonly PriceTier[];
}

export interface Price extends TokenPrice {
  readonly per_image?: Money;
  /** One image's price by `QUALITY/SIZE` or `SIZE`, such as `hd/1024x1792`. */
  readonly images?: Readonly<Record<string, Money>>;
  readonly per_audio_minute?: Money;
  readonly per_request?: Money;
  readonly per_search?: Money;
  /** One search's price by the request's `search_context_size`. */
  readonly search_sizes?: Readonly<Record<string, Money>>;
  /** The model searches once for every request, unasked. */
  readonly always_searches?: boolean;
  readonly service_tiers?: Readonly<Record<string, TokenPrice>>;
  /** Factors on every token rate, written as amounts: `DOLLAR` is 1. */
  readonly speeds?: Readonly<Record<string, Money>>;
  readonly regions?: Readonly<Record<string, Money>>;
  /** The factor for the region that the provider's address is in. */
  readonly host_factor?: Money;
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
export function linesToAdd(models: Models, name: string, api: Api | 'any' = 'any'): string {
  const served = models.declared.flatMap((each) => models.find(each) ?? []).filter((each) => each.provider);
  const alike = served.find((each) => each.api === api || api === 'any');
  const quoted = (text: string): string => (/^[a-z][\w./-]*$/i.test(text) ? text : JSON.stringify(text));
  const price = models.find(name) ? '' : ', price: { input: DOLLARS, output: DOLLARS }';
  const entry = `models:\n  ${quoted(name)}: { provider: ${quoted(alike?.provider ?? 'PROVIDER')}${price} }`;
  if (!alike || models.declared.includes(name)) return entry;
  return `${entry}\nOr have a model such as "${alike.name}" answer for it, with this in that model's entry:\n    aliases: [${quoted(name)}]`;
}

export function refuseUnknownModel(models: Models, name: string, api?: Api | 'any'): Refused {
  const hint = suggestion(name, models.names());
  return refuse(
    'unknown_model',
    `The model "${name}" is in neither the policy's models nor a catalog.${hint} To use it, add it under models, with its prices for a million tokens:\n${linesToAdd(models, name, api)}`,
    { rule: 'models', details: { model: name } },
  );
}

/** A model that nothing describes can still be called, with every fact about it unknown. */
export function modelNamed({ models }: { readonly models: Models }, name: string): Model {
  return models.find(name) ?? { name, id: name, provider: null, price: {} };
}
