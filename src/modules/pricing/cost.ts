import { type Usage, type UsageCounts, wholeInput } from '../../core/calls/usage.js';
import type { Money } from '../../core/money.js';
import { accept, type Outcome, refuse, type Refused } from '../../core/refusal.js';
import type { PriceOptions, RateOptions } from './options.js';
import { fullPrice, type PricedModel, type PriceList, type TokenRates } from './price.js';
import { imageRate, oneHourRate, ratesFor, searchRate, unpricedOption } from './rates.js';

/** What one model used, and at which rates the provider says that it ran. */
export interface Pass extends UsageCounts, RateOptions {
  /** Its name at the provider. */
  readonly model?: string;
  /** Parts of `input_tokens`. */
  readonly input_audio_tokens?: number;
  readonly input_image_tokens?: number;
  /** Parts of `output_tokens`. */
  readonly reasoning_tokens?: number;
  readonly output_audio_tokens?: number;
  readonly output_image_tokens?: number;
  readonly searches?: number;
  readonly file_searches?: number;
}

/** All that a reply says of its bill. */
export interface UsageReport extends Usage, Pass {
  readonly passes?: readonly Pass[];
}

export const MILLION = 1_000_000n;
const MILLISECONDS_IN_MINUTE = 60_000n;

export function refuseUnpriced(name: string, key: string): Refused {
  const rule = `models.${name}.price`;
  const message = `Nothing says what ${key === 'per_search' ? 'a web search by ' : ''}"${name}" costs. Add "${key}" under ${rule}.`;
  return refuse('price_unknown', message, { rule, details: { model: name, missing: key } });
}

/** One line of a bill. `key` names its rate under `price`, and the rate is for `per` of the quantity. */
export type Line = readonly [key: string, quantity: number | undefined, rate: Money | undefined, per: bigint];

export function sum(name: string, lines: readonly Line[]): Outcome<Money> {
  let total = 0n;
  for (const [key, quantity, rate, per] of lines) {
    if (!quantity) continue;
    if (rate === undefined) return refuseUnpriced(name, key);
    total += (BigInt(quantity) * rate + per - 1n) / per;
  }
  return accept(total);
}

export function unitLines(price: PriceList, usage: Pass, options: PriceOptions): Line[] {
  const [imageKey, perImage] = imageRate(price, options);
  const milliseconds = Math.round((usage.audio_seconds ?? 0) * 1000);
  const searches = Math.max(usage.searches ?? 0, price.always_searches ? 1 : 0);
  return [
    [imageKey, usage.images, perImage, 1n],
    ['per_audio_minute', milliseconds, price.per_audio_minute, MILLISECONDS_IN_MINUTE],
    ['per_request', 1, price.per_request ?? 0n, 1n],
    ['per_search', searches, searchRate(price, options) ?? 0n, 1n],
    ['per_file_search', usage.file_searches, price.per_file_search ?? 0n, 1n],
  ];
}

function tokenLines(rates: TokenRates, usage: Pass): Line[] {
  const { input, output } = rates;
  const { input_tokens = 0, input_audio_tokens = 0, input_image_tokens = 0 } = usage;
  const { output_tokens = 0, reasoning_tokens = 0, output_audio_tokens = 0, output_image_tokens = 0 } = usage;
  const text = output_tokens - reasoning_tokens - output_audio_tokens - output_image_tokens;
  return [
    ['input', input_tokens - input_audio_tokens - input_image_tokens, input, MILLION],
    ['input', input_audio_tokens, rates.input_audio ?? input, MILLION],
    ['input', input_image_tokens, rates.input_image ?? input, MILLION],
    ['input', usage.cache_read_tokens, rates.cache_read ?? input, MILLION],
    ['input', usage.cache_write_tokens, rates.cache_write ?? input, MILLION],
    ['input', usage.cache_write_1h_tokens, oneHourRate(rates), MILLION],
    ['output', text, output ?? rates.output_image, MILLION],
    ['output', reasoning_tokens, rates.reasoning ?? output, MILLION],
    ['output', output_audio_tokens, rates.output_audio ?? output, MILLION],
    ['output', output_image_tokens, rates.output_image ?? output, MILLION],
  ];
}

/** One pass at its model's price. What `unpricedPart` names is taken at the plain rates, or left out if it is a fee. */
export function costOf(model: PricedModel, pass: Pass, options: PriceOptions = {}): Outcome<Money> {
  const price = fullPrice(model);
  const rates = ratesFor(price, wholeInput(pass), options);
  return sum(model.name, [...tokenLines(rates, pass), ...unitLines(price, pass, options)]);
}

/** The key under `price` without which a pass's cost is only an estimate. */
export function unpricedPart(price: PriceList, pass: Pass, options: PriceOptions): string | undefined {
  if (pass.input_audio_tokens && price.input_audio === undefined) return 'input_audio';
  if (pass.output_audio_tokens && price.output_audio === undefined) return 'output_audio';
  if (pass.output_image_tokens && price.output_image === undefined) return 'output_image';
  if (pass.searches && searchRate(price, options) === undefined) return 'per_search';
  if (pass.file_searches && price.per_file_search === undefined) return 'per_file_search';
  return unpricedOption(price, options);
}
