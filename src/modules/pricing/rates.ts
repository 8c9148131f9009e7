import { DOLLAR, type Money } from '../../core/money.js';
import { type PriceOptions, RATE_OPTIONS, type RateOptions, STANDARD } from './options.js';
import {
  CACHE_RATES,
  type PriceList,
  type RateName,
  sideOf,
  TOKEN_RATES,
  type TokenPrice,
  type TokenRates,
} from './price.js';

// Which of a price's rates apply to one request.

/** The names come from requests and replies, so an object's own members must not be found. */
function lookUp<T>(table: Readonly<Record<string, T>> | undefined, name: string | undefined): T | undefined {
  return table && name !== undefined && Object.hasOwn(table, name) ? table[name] : undefined;
}

export function mapRates(rateOf: (name: RateName) => Money | undefined): TokenRates {
  const rates: { [Name in RateName]?: Money } = {};
  for (const name of TOKEN_RATES) rates[name] = rateOf(name);
  return rates;
}

const scaled = (rate: Money, times: Money, over: Money): Money => (rate * times + over - 1n) / over;

/** A tier inherits what it leaves out, but a cache rate keeps its proportion to the input's. */
function tierRate(tier: TokenRates, below: TokenRates, name: RateName): Money | undefined {
  const rate = below[name];
  const followsInput = rate !== undefined && CACHE_RATES.some((each) => each === name);
  return (
    tier[name] ?? (followsInput && tier.input && below.input ? scaled(rate, tier.input, below.input) : rate)
  );
}

/** The rates for a request whose whole input is `tokens` long. */
export function ratesAt(price: TokenPrice, tokens: number): TokenRates {
  let rates: TokenRates = price;
  for (const tier of price.tiers ?? []) {
    if (tokens <= tier.above_tokens) break;
    const below = rates;
    rates = mapRates((name) => tierRate(tier, below, name));
  }
  return rates;
}

/** The shortest input at which each set of rates starts. */
export function tierStarts({ tiers = [] }: TokenPrice): number[] {
  return [0, ...tiers.map((tier) => tier.above_tokens + 1)];
}

/** A rate that a service tier leaves out, for a kind of token or a long request, keeps its proportion to the standard one. */
function serviceRatesAt(price: PriceList, service: TokenPrice, tokens: number): TokenRates {
  const statedFrom = tierStarts(service).findLast((start) => start <= tokens) ?? 0;
  const [own, standard] = [ratesAt(service, tokens), ratesAt(price, tokens)];
  const then = ratesAt(price, statedFrom);
  return mapRates((name) => {
    const guide = own[name] === undefined ? sideOf(name) : name;
    const [rate, times, over] = [standard[name], own[guide], then[guide]];
    if (rate === undefined || times === undefined || !over) return own[name] ?? rate;
    return scaled(rate, times, over);
  });
}

// OpenAI has renamed its priority tier, and a reply may use either name whichever was asked for.
const OTHER_NAMES = { fast: 'priority', priority: 'fast' };

export function serviceTier({ service_tiers }: PriceList, name: string | undefined): TokenPrice | undefined {
  return lookUp(service_tiers, name) ?? lookUp(service_tiers, lookUp(OTHER_NAMES, name));
}

/** An option that the price says nothing of changes nothing here: `unpricedOption` names it. */
export function ratesFor(price: PriceList, tokens: number, options: RateOptions): TokenRates {
  const service = serviceTier(price, options.service_tier);
  const rates = service ? serviceRatesAt(price, service, tokens) : ratesAt(price, tokens);
  const speed = lookUp(price.speeds, options.speed) ?? DOLLAR;
  const region = price.host_factor ?? lookUp(price.regions, options.region) ?? DOLLAR;
  if (speed === DOLLAR && region === DOLLAR) return rates;
  return mapRates((name) => {
    const rate = rates[name];
    return rate === undefined ? undefined : scaled(rate, speed * region, DOLLAR * DOLLAR);
  });
}

export function oneHourRate({ cache_write_1h, input }: TokenRates): Money | undefined {
  return cache_write_1h ?? (input === undefined ? undefined : input * 2n);
}

/** The key under a model's `price` that these options need and that it lacks. */
export function unpricedOption(price: PriceList, options: RateOptions): string | undefined {
  for (const option of RATE_OPTIONS) {
    const name = options[option] ?? STANDARD;
    const rate = option === 'service_tier' ? serviceTier(price, name) : lookUp(price[`${option}s`], name);
    if (name !== STANDARD && rate === undefined) return `${option}s.${name}`;
  }
  return undefined;
}

const PLAIN_SIZE = '1024x1024';

/** One image's price, and the key that states it. A model with no `images` has one price for them all. */
export function imageRate(price: PriceList, options: PriceOptions): readonly [string, Money | undefined] {
  const { image_quality: quality = STANDARD, image_size: size = PLAIN_SIZE } = options;
  const isPlain = quality === STANDARD && size === PLAIN_SIZE;
  if (!price.images || (isPlain && price.per_image !== undefined)) return ['per_image', price.per_image];
  // A model that is priced by the token chooses for itself what the request leaves open.
  if (price.output_image !== undefined && !(options.image_quality && options.image_size))
    return ['per_image', price.per_image];
  const key = `${quality}/${size}`;
  return [`images.${key}`, lookUp(price.images, key) ?? lookUp(price.images, size)];
}

export function searchRate(price: PriceList, { search_size }: PriceOptions): Money | undefined {
  return lookUp(price.search_sizes, search_size) ?? price.per_search;
}
