import type { Api, Price, TokenRates } from '../../core/models/model.js';
import { dollars, type Dollars, money, type Money } from '../../core/money.js';
import { accept, type Outcome, refuse, type Refused } from '../../core/refusal.js';
import type { PriceOptions, RateOptions } from './options.js';
import { imageRate, oneHourRate, ratesFor, searchRate, tierStarts, unpricedOption } from './rates.js';

/** What a call used. No token is in two of these counts. */
export interface UsageCounts {
  readonly input_tokens?: number;
  readonly cache_read_tokens?: number;
  readonly cache_write_tokens?: number;
  readonly cache_write_1h_tokens?: number;
  readonly output_tokens?: number;
  readonly images?: number;
  readonly audio_seconds?: number;
}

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
}

/** All that a reply says of its bill. */
export interface Usage extends Pass {
  /** Billed work that the counts above leave out: a compaction, an advisor, an attempt that declined. */
  readonly passes?: readonly Pass[];
  /** What the provider says that the whole call cost. */
  readonly provider_cost?: Dollars;
}

export const USAGE_FIELDS = Object.keys({
  input_tokens: 0,
  cache_read_tokens: 0,
  cache_write_tokens: 0,
  cache_write_1h_tokens: 0,
  output_tokens: 0,
  images: 0,
  audio_seconds: 0,
} satisfies Required<UsageCounts>) as (keyof UsageCounts)[];

/** The counts of all of a call's passes together. */
export function totalCounts(usage: Usage): UsageCounts {
  const total: { -readonly [Field in keyof UsageCounts]: number } = {};
  for (const pass of [usage, ...(usage.passes ?? [])])
    for (const field of USAGE_FIELDS)
      if (pass[field] !== undefined) total[field] = (total[field] ?? 0) + pass[field];
  return total;
}

export function wholeInput(usage: UsageCounts): number {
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
  readonly api?: Api;
}

/** The most that a call can use. */
export interface UsageBound {
  readonly input_tokens: number;
  readonly output_tokens: number;
  readonly images: number;
  readonly audio_seconds: number;
  readonly options?: PriceOptions;
}

const MILLION = 1_000_000n;
const MILLISECONDS_IN_MINUTE = 60_000n;

export function refuseUnpriced(name: string, key: string): Refused {
  const rule = `models.${name}.price`;
  return refuse(
    'price_unknown',
    `Nothing says what ${key === 'per_search' ? 'a web search by ' : ''}"${name}" costs. Add "${key}" under ${rule}.`,
    {
      rule,
      details: { model: name, missing: key },
    },
  );
}

/** One line of a bill. `key` names its rate under `price`, and the rate is for `per` of the quantity. */
type Line = readonly [key: string, quantity: number | undefined, rate: Money | undefined, per: bigint];

function sum(name: string, lines: readonly Line[]): Outcome<Money> {
  let total = 0n;
  for (const [key, quantity, rate, per] of lines) {
    if (!quantity) continue;
    if (rate === undefined) return refuseUnpriced(name, key);
    total += (BigInt(quantity) * rate + per - 1n) / per;
  }
  return accept(total);
}

function unitLines(price: Price, usage: Pass, options: PriceOptions): Line[] {
  const [imageKey, perImage] = imageRate(price, options);
  const milliseconds = Math.round((usage.audio_seconds ?? 0) * 1000);
  const searches = Math.max(usage.searches ?? 0, price.always_searches ? 1 : 0);
  return [
    [imageKey, usage.images, perImage, 1n],
    ['per_audio_minute', milliseconds, price.per_audio_minute, MILLISECONDS_IN_MINUTE],
    ['per_request', 1, price.per_request ?? 0n, 1n],
    ['per_search', searches, searchRate(price, options) ?? 0n, 1n],
  ];
}

function tokenLines(rates: TokenRates, usage: Pass): Line[] {
  const { input, output } = rates;
  const { input_tokens = 0, input_audio_tokens = 0, input_image_tokens = 0 } = usage;
  const { output_tokens = 0, reasoning_tokens = 0, output_audio_tokens = 0, output_image_tokens = 0 } = usage;
  return [
    ['input', input_tokens - input_audio_tokens - input_image_tokens, input, MILLION],
    ['input', input_audio_tokens, rates.input_audio ?? input, MILLION],
    ['input', input_image_tokens, rates.input_image ?? input, MILLION],
    ['input', usage.cache_read_tokens, rates.cache_read ?? input, MILLION],
    ['input', usage.cache_write_tokens, rates.cache_write ?? input, MILLION],
    ['input', usage.cache_write_1h_tokens, oneHourRate(rates), MILLION],
    [
      'output',
      output_tokens - reasoning_tokens - output_audio_tokens - output_image_tokens,
      output ?? rates.output_image,
      MILLION,
    ],
    ['output', reasoning_tokens, rates.reasoning ?? output, MILLION],
    ['output', output_audio_tokens, rates.output_audio ?? output, MILLION],
    ['output', output_image_tokens, rates.output_image ?? output, MILLION],
  ];
}

/** One pass at its model's price. What `unpricedPart` names is taken at the plain rates, or left out if it is a fee. */
export function costOf({ name, price }: PricedModel, pass: Pass, options: PriceOptions = {}): Outcome<Money> {
  const rates = ratesFor(price, wholeInput(pass), options);
  return sum(name, [...tokenLines(rates, pass), ...unitLines(price, pass, options)]);
}

/** The key under `price` without which a pass's cost is only an estimate. */
export function unpricedPart(price: Price, pass: Pass, options: PriceOptions): string | undefined {
  if (pass.input_audio_tokens && price.input_audio === undefined) return 'input_audio';
  if (pass.output_audio_tokens && price.output_audio === undefined) return 'output_audio';
  if (pass.output_image_tokens && price.output_image === undefined) return 'output_image';
  if (pass.searches && searchRate(price, options) === undefined) return 'per_search';
  return unpricedOption(price, options);
}

function dearest(rate: Money | undefined, ...others: (Money | undefined)[]): Money | undefined {
  return others.reduce((a, b) => (a === undefined || b === undefined || a > b ? a : b), rate);
}

/** Anthropic writes to its cache only when a request asks. OpenAI may do so unasked, but not for an hour. */
function cacheWriteRates(rates: TokenRates, options: PriceOptions, api?: Api): (Money | undefined)[] {
  if (options.one_hour_cache) return [rates.cache_write, oneHourRate(rates)];
  if (options.cache_control === undefined) return [rates.cache_write, rates.cache_write_1h];
  return options.cache_control || api !== 'anthropic' ? [rates.cache_write] : [];
}

/** The dearest rates that a call's input and output could have. A provider may serve it at the standard rates instead. */
function dearestRates({ price, api }: PricedModel, bound: UsageBound): TokenRates {
  const { options = {} } = bound;
  const service = Object.values(price.service_tiers ?? {});
  const lengths = [price, ...service].flatMap(tierStarts).filter((length) => length <= bound.input_tokens);
  const hears = options.audio_input === true || options.files === true || bound.audio_seconds > 0;
  let { input, output, input_audio, output_image } = price;
  for (const tokens of new Set(lengths))
    for (const served of servedAs(options)) {
      const rates = ratesFor(price, tokens, served);
      const written = cacheWriteRates(rates, options, api);
      const heard = hears ? rates.input_audio : undefined;
      const spoken = options.audio_output ? rates.output_audio : undefined;
      input = dearest(input, rates.input, rates.cache_read, rates.input_image, heard, ...written);
      // A model that draws may do so unasked.
      output = dearest(output, rates.output, rates.reasoning, rates.output_image, spoken);
      input_audio = dearest(input_audio, rates.input_audio, input);
      output_image = dearest(output_image, rates.output_image, output);
    }
  return { input, output, input_audio, output_image };
}

/** Each option that a request asks for may be granted or not. */
function servedAs(options: RateOptions): RateOptions[] {
  return (['service_tier', 'speed', 'region'] as const).reduce<RateOptions[]>(
    (ways, key) =>
      options[key] === undefined ? ways : ways.flatMap((way) => [way, { ...way, [key]: options[key] }]),
    [{}],
  );
}

// Above what OpenAI and Google count for a second of sound, and for the transcript of the fastest speech.
const AUDIO_TOKENS_PER_SECOND = 32;
const TRANSCRIPT_TOKENS_PER_SECOND = 16;
const TRANSCRIPT_FRAMING_TOKENS = 256;
// The largest image of OpenAI's usual sizes, for a caller that states no bound.
const NOMINAL_IMAGE_TOKENS = 11_000;

/** No usage within `bound` costs more: each token is taken at the dearest rate that it could have. */
export function worstCase(model: PricedModel, bound: UsageBound): Outcome<Money> {
  const { name, price } = model;
  const { options = {}, images, audio_seconds } = bound;
  const asked = {
    input_audio_tokens: Number(options.audio_input ?? 0),
    output_audio_tokens: Number(options.audio_output ?? 0),
    searches: options.search_fee_optional ? 0 : options.searches,
  };
  const unpriced = unpricedPart(price, asked, options);
  if (unpriced !== undefined) return refuseUnpriced(name, unpriced);

  const rates = dearestRates(model, bound);
  const { searches, chat_images = 0, image_tokens = NOMINAL_IMAGE_TOKENS, predicted_tokens = 0 } = options;
  const text: Line[] = [
    ['input', bound.input_tokens, rates.input, MILLION],
    ['output', bound.output_tokens + predicted_tokens, rates.output, MILLION],
  ];
  // A chat model's images are among its output tokens, if those have a price.
  const drawn = price.output_image === undefined || price.per_image !== undefined ? chat_images : 0;
  const byUnit = sum(name, [
    ...text,
    ...unitLines(price, { images: images + drawn, audio_seconds, searches }, options),
  ]);
  const drawsByToken = images > 0 && price.output_image !== undefined;
  const hearsByToken = audio_seconds > 0 && price.input_audio !== undefined;
  if (!drawsByToken && !hearsByToken) return byUnit;

  const seconds = hearsByToken ? Math.ceil(audio_seconds) : 0;
  const framing = hearsByToken ? TRANSCRIPT_FRAMING_TOKENS : 0;
  const heard = seconds * AUDIO_TOKENS_PER_SECOND + framing;
  const { prompt_tokens = 0 } = options;
  const dear = dearestRates(model, { ...bound, input_tokens: bound.input_tokens + prompt_tokens + heard });
  const units = { images: drawsByToken ? 0 : images, audio_seconds: hearsByToken ? 0 : audio_seconds };
  const byToken = sum(name, [
    ...text,
    ['input', prompt_tokens, dear.input ?? 0n, MILLION],
    ['output_image', drawsByToken ? images * image_tokens : 0, dear.output_image, MILLION],
    ['input_audio', heard, dear.input_audio, MILLION],
    ['output', seconds * TRANSCRIPT_TOKENS_PER_SECOND + framing, dear.output, MILLION],
    ...unitLines(price, { ...units, searches }, options),
  ]);
  // The reply decides which of the two it is charged by.
  return !byToken.ok || (byUnit.ok && byUnit.value > byToken.value) ? byUnit : byToken;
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
