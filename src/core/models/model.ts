import type { Money } from '../money.js';
import { type Refused, refuse } from '../refusal.js';
import { suggestion } from '../suggest.js';

export const APIS = ['openai', 'anthropic'] as const;
export type Api = (typeof APIS)[number];

/** Each rate is for a million tokens. */
export interface TokenRates {
  readonly input?: Money;
  readonly output?: Money;
  readonly cache_read?: Money;
  readonly cache_write?: Money;
  /** Anthropic charges more for a cache entry that lives an hour. */
  readonly cache_write_1h?: Money;
}

export interface PriceTier extends TokenRates {
  readonly above_tokens: number;
}

export interface Price extends TokenRates {
  readonly per_image?: Money;
  readonly per_audio_minute?: Money;
  /** In rising order of `above_tokens`. */
  readonly tiers?: readonly PriceTier[];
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
}

export interface Models {
  /** A model of the policy, or else of a catalog. */
  find(name: string): Model | undefined;
  /** The names under the policy's `models`. */
  readonly declared: readonly string[];
  /** The declared names, then those of the catalogs. */
  names(): Iterable<string>;
}

export function refuseUnknownModel(models: Models, name: string): Refused {
  const hint = suggestion(name, models.names());
  return refuse(
    'unknown_model',
    `The model "${name}" is in neither the policy's models nor a catalog.${hint} To use it, add it under models.`,
    { rule: 'models', details: { model: name } },
  );
}
