import type { Price, TokenRates } from '../models/model.js';
import { dollars, money, type Money } from '../money.js';
import { accept, type Outcome, refuse } from '../refusal.js';

/** What a call used. No token is in two of these counts. */
export interface Usage {
  readonly input_tokens?: number;
  readonly cache_read_tokens?: number;
  readonly cache_write_tokens?: number;
  readonly cache_write_1h_tokens?: number;
  readonly output_tokens?: number;
  readonly images?: number;
  readonly audio_seconds?: number;
}

export function wholeInput(usage: Usage): number {
  const {
    input_tokens = 0,
    cache_read_tokens = 0,
    cache_write_tokens = 0,
    cache_write_1h_tokens = 0,
  } = usage;
  return input_tokens + cache_read_tokens + cache_write_tokens + cache_write_1h_tokens;
}

export interface PricedModel {
  readonly name: string;
  readonly price: Price;
}

/** The most that a call can use. */
export interface UsageBound {
  readonly input_tokens: number;
  readonly output_tokens: number;
  readonly images: number;
  readonly audio_seconds: number;
}

const MILLION = 1_000_000n;
const MILLISECONDS_IN_MINUTE = 60_000n;

/** The rates for a request whose whole input is `tokens` long. A tier inherits what it leaves out. */
function ratesAt(price: Price, tokens: number): TokenRates {
  let rates: TokenRates = price;
  for (const tier of price.tiers ?? []) {
    if (tokens <= tier.above_tokens) break;
    rates = {
      input: tier.input ?? rates.input,
      output: tier.output ?? rates.output,
      cache_read: tier.cache_read ?? rates.cache_read,
      cache_write: tier.cache_write ?? rates.cache_write,
      cache_write_1h: tier.cache_write_1h ?? rates.cache_write_1h,
    };
  }
  return rates;
}

function priceAt({ name, price }: PricedModel, rates: TokenRates, usage: Usage): Outcome<Money> {
  const written = rates.cache_write ?? rates.input;
  const lines = [
    ['input', usage.input_tokens, rates.input, MILLION],
    ['input', usage.cache_read_tokens, rates.cache_read ?? rates.input, MILLION],
    ['input', usage.cache_write_tokens, written, MILLION],
    ['input', usage.cache_write_1h_tokens, rates.cache_write_1h ?? written, MILLION],
    ['output', usage.output_tokens, rates.output, MILLION],
    ['per_image', usage.images, price.per_image, 1n],
    [
      'per_audio_minute',
      Math.round((usage.audio_seconds ?? 0) * 1000),
      price.per_audio_minute,
      MILLISECONDS_IN_MINUTE,
    ],
  ] as const;
  let total = 0n;
  for (const [key, quantity, rate, per] of lines) {
    if (!quantity) continue;
    if (rate === undefined) {
      const rule = `models.${name}.price`;
      return refuse('price_unknown', `Nothing says what "${name}" costs. Add "${key}" under ${rule}.`, {
        rule,
        details: { model: name, missing: key },
      });
    }
    total += (BigInt(quantity) * rate + per - 1n) / per;
  }
  return accept(total);
}

export function costOf(model: PricedModel, usage: Usage): Outcome<Money> {
  return priceAt(model, ratesAt(model.price, wholeInput(usage)), usage);
}

function dearer(a: Money | undefined, b: Money | undefined): Money | undefined {
  return a === undefined || b === undefined || a > b ? a : b;
}

/** No usage within `bound` costs more: each token is taken at the dearest rate that it could have. */
export function worstCase(model: PricedModel, bound: UsageBound): Outcome<Money> {
  const { price } = model;
  const lengths = [0, ...(price.tiers ?? []).map((tier) => tier.above_tokens + 1)];
  let { input, output } = price;
  for (const tokens of lengths.filter((length) => length <= bound.input_tokens)) {
    const rates = ratesAt(price, tokens);
    input = [rates.input, rates.cache_read, rates.cache_write, rates.cache_write_1h].reduce(dearer, input);
    output = dearer(output, rates.output);
  }
  return priceAt(model, { input, output }, bound);
}

/** A price as JSON text. A hold keeps one, so that a call is charged at the price that it was admitted at. */
export type StoredPrice = string;

export function storePrice(price: Price): StoredPrice {
  return JSON.stringify(price, (_key, value: unknown) =>
    typeof value === 'bigint' ? dollars(value) : value,
  );
}

export function restorePrice(text: StoredPrice): Price {
  return JSON.parse(text, (_key, value: unknown) =>
    typeof value === 'string' ? money(value) : value,
  ) as Price;
}
