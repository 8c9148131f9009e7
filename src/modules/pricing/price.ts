import type { ModelFacts } from '../../core/models/model.js';
import { dollars, money, type Money } from '../../core/money.js';

export const CACHE_RATES = ['cache_read', 'cache_write', 'cache_write_1h'] as const;
/** For a part of the plain input or output. */
export const PART_RATES = [
  'input_audio',
  'input_image',
  'reasoning',
  'output_audio',
  'output_image',
] as const;
export const TOKEN_RATES = ['input', 'output', ...CACHE_RATES, ...PART_RATES] as const;
export type RateName = (typeof TOKEN_RATES)[number];

/** The plain rate that stands for a kind of token with none of its own. */
export const sideOf = (name: RateName): RateName => (/^(input|cache)/.test(name) ? 'input' : 'output');

/** Each rate is for a million tokens. */
export type TokenRates = { readonly [Name in RateName]?: Money };

export interface PriceTier extends TokenRates {
  readonly above_tokens: number;
}

export interface TokenPrice extends TokenRates {
  /** In rising order of `above_tokens`. */
  readonly tiers?: readonly PriceTier[];
}

export interface PriceList extends TokenPrice {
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
  readonly per_file_search?: Money;
  readonly service_tiers?: Readonly<Record<string, TokenPrice>>;
  /** Factors on every token rate, written as amounts: `DOLLAR` is 1. */
  readonly speeds?: Readonly<Record<string, Money>>;
  readonly regions?: Readonly<Record<string, Money>>;
  /** The factor for the region that the provider's address is in. */
  readonly host_factor?: Money;
}

export interface PricedFacts extends ModelFacts {
  readonly price: PriceList;
}

export interface PricedModel {
  readonly name: string;
  readonly price: PriceList;
  /** Its provider writes to the cache only when a request asks. Others may do so unasked, but not for an hour. */
  readonly caches_on_request?: boolean;
  /** The rates that `price` leaves out and that are known all the same. They are slow to find, so rules never read them. */
  readonly missingRates?: () => PriceList;
}

const fullPrices = new WeakMap<PriceList, PriceList>();

/** The price at which a model's calls are held and charged. */
export function fullPrice({ price, missingRates }: PricedModel): PriceList {
  let full = missingRates ? fullPrices.get(price) : price;
  if (!full) {
    const missing = missingRates?.() ?? {};
    const service_tiers = missing.service_tiers && { ...missing.service_tiers, ...price.service_tiers };
    full = { ...missing, ...price, ...(service_tiers && { service_tiers }) };
    fullPrices.set(price, full);
  }
  return full;
}

// Every call stores and restores a price, and there are only as many as the policies have models.
const texts = new WeakMap<PriceList, string>();
const prices = new Map<string, PriceList>();

/** A price as JSON text, which is how a hold keeps it. */
export function storePrice(price: PriceList): string {
  const text =
    texts.get(price) ??
    JSON.stringify(price, (_key, value: unknown) => (typeof value === 'bigint' ? dollars(value) : value));
  texts.set(price, text);
  return text;
}

export function restorePrice(text: string): PriceList {
  const revive = (_key: string, value: unknown): unknown =>
    typeof value === 'string' ? money(value) : value;
  const price = prices.get(text) ?? (JSON.parse(text, revive) as PriceList);
  prices.set(text, price);
  return price;
}
