import * as z from 'zod';
import {
  type PriceList,
  type PriceTier,
  TOKEN_RATES,
  type TokenPrice,
  type TokenRates,
} from '../../modules/pricing/price.js';
import { dollars, dollarsSchema, money, type Money } from '../../core/money.js';
import { isUnitMistake, known } from '../catalogs/facts.js';
import { FACTS, type KeyFacts, UNTRIED } from '../key-facts.js';
import type { Member } from '../section.js';

const amount = dollarsSchema.transform(money).optional();

export function amountSchema(description: string): typeof amount {
  return amount.describe(description);
}

/** A lower price fits more calls into a limit. A model with no price escapes the cost guard. */
function priced(noun: string, added: 'looser' | 'other' = 'other'): KeyFacts {
  return { noun, dollars: true, moves: { rises: 'tighter', falls: 'looser', added, removed: 'other' } };
}

const rates = {
  input: amountSchema('Dollars for a million input tokens.').register(
    FACTS,
    priced('The price of a million input tokens of {1}', 'looser'),
  ),
  output: amountSchema('Dollars for a million output tokens.').register(
    FACTS,
    priced('The price of a million output tokens of {1}', 'looser'),
  ),
  cache_read: amountSchema(
    'Dollars for a million tokens read from the cache. Default: the input rate.',
  ).register(FACTS, priced('The price of a million tokens read from the cache of {1}')),
  cache_write: amountSchema(
    'Dollars for a million tokens written to the cache. Default: the input rate.',
  ).register(FACTS, priced('The price of a million tokens written to the cache of {1}')),
  cache_write_1h: amountSchema(
    'Dollars for a million tokens written to a cache that lives an hour. Default: twice the input rate.',
  ).register(FACTS, priced('The price of a million tokens cached for an hour by {1}')),
  input_audio: amountSchema('Dollars for a million input tokens of sound.').register(
    FACTS,
    priced('The price of a million tokens of sound sent to {1}', 'looser'),
  ),
  input_image: amountSchema(
    'Dollars for a million input tokens of images. Default: the input rate.',
  ).register(FACTS, priced('The price of a million tokens of images sent to {1}')),
  reasoning: amountSchema('Dollars for a million reasoning tokens. Default: the output rate.').register(
    FACTS,
    priced('The price of a million reasoning tokens of {1}'),
  ),
  output_audio: amountSchema('Dollars for a million output tokens of sound.').register(
    FACTS,
    priced('The price of a million tokens of sound from {1}', 'looser'),
  ),
  output_image: amountSchema('Dollars for a million output tokens of images.').register(
    FACTS,
    priced('The price of a million tokens of images from {1}', 'looser'),
  ),
};

const priceTierSchema = z.strictObject({
  above_tokens: z
    .int()
    .positive()
    .describe('These rates apply to a request with more input tokens than this.'),
  ...rates,
});

const tokenPriceSchema = z.strictObject({
  ...rates,
  tiers: z
    .array(priceTierSchema)
    .nullish()
    .describe(
      'Rates for the whole of a long request. A cache rate that one leaves out follows its input rate.',
    )
    .register(FACTS, { noun: 'The list of rates for long requests to {1}' }),
});

const A_FACTOR = 'must be a factor above 0, such as 1.1';
const factor = z
  .number({ error: A_FACTOR })
  .positive(A_FACTOR)
  .max(1000, 'must be a factor of at most 1000, such as 1.1')
  .transform((value) => money(value.toFixed(9)))
  .optional();
const amountsBy = (noun: string): z.ZodType =>
  z
    .record(z.string(), amount.clone().register(FACTS, { ...priced(noun), untried: UNTRIED.requests }))
    .nullish();
const factors = z.record(z.string(), factor).nullish();

export const priceSchema = z.strictObject({
  ...tokenPriceSchema.shape,
  per_image: amountSchema('Dollars for one generated image.').register(
    FACTS,
    priced('The price of an image from {1}', 'looser'),
  ),
  images: amountsBy('The price of an image of {4} from {1}').describe(
    'Dollars for one image, by QUALITY/SIZE or SIZE, such as hd/1024x1792.',
  ),
  per_audio_minute: amountSchema('Dollars for one minute of transcribed audio.').register(
    FACTS,
    priced('The price of a minute of audio for {1}', 'looser'),
  ),
  per_request: amountSchema('Dollars for each request, beside its tokens.').register(
    FACTS,
    priced('The fee for a request to {1}'),
  ),
  per_search: amountSchema('Dollars for each web search.').register(
    FACTS,
    priced('The fee for a search by {1}'),
  ),
  search_sizes: amountsBy('The fee for a search of size {4} by {1}').describe(
    'Dollars for each web search, by search_context_size: low, medium or high.',
  ),
  always_searches: z
    .boolean()
    .optional()
    .describe('Whether it searches once for every request, unasked.')
    .register(FACTS, { noun: 'Whether {1} searches for every request', untried: UNTRIED.requests }),
  per_file_search: amountSchema('Dollars for each search of files that the provider keeps.').register(FACTS, {
    ...priced('The fee for a file search by {1}'),
    untried: UNTRIED.requests,
  }),
  service_tiers: z
    .record(z.string(), tokenPriceSchema)
    .nullish()
    .describe('Token rates by service_tier, such as priority or flex.')
    .register(FACTS, { noun: 'The list of rates for the service tiers of {1}' }),
  speeds: factors
    .describe('A factor on every token rate, by speed, such as fast.')
    .register(FACTS, { noun: 'The list of price factors for the speeds of {1}' }),
  regions: factors
    .describe('A factor on every token rate, by region, such as us.')
    .register(FACTS, { noun: 'The list of price factors for the regions of {1}' }),
});

function readRate(member: Member): Money | undefined {
  const rate = member.value === undefined ? undefined : member.read(amount);
  if (rate === undefined || !isUnitMistake(rate)) return rate;
  const scaled = rate * 1_000_000n;
  const hint = isUnitMistake(scaled) ? '' : ` If it is the price of one token, write ${dollars(scaled)}.`;
  return member.fail(
    'unit_mistake',
    `is $${dollars(rate)}, which looks like a unit mistake: a price is in dollars for a million tokens, and is 0 or from 0.0001 to 1000.${hint}`,
  );
}

function readRates(member: Member): TokenRates {
  return known(Object.fromEntries(TOKEN_RATES.map((name) => [name, readRate(member.child(name))])));
}

function readTiers(list: Member): PriceTier[] | undefined {
  if (list.absent) return undefined;
  const tiers = new Map<number, PriceTier>();
  for (const item of list.items()) {
    const above_tokens = item.open(priceTierSchema)?.read('above_tokens');
    const tierRates = readRates(item);
    if (above_tokens === undefined) continue;
    if (tiers.has(above_tokens))
      item.child('above_tokens').fail('invalid_value', 'repeats an earlier tier. Keep one.');
    tiers.set(above_tokens, { above_tokens, ...tierRates });
  }
  return [...tiers.values()].sort((a, b) => a.above_tokens - b.above_tokens);
}

function readTable<T>(
  table: Member,
  read: (member: Member, name: string) => T | undefined,
): Record<string, T> | undefined {
  if (table.absent) return undefined;
  const rows = [...table.entries()].flatMap(([name, member]) => {
    const value = read(member, name);
    return value === undefined ? [] : [[name, value] as const];
  });
  return Object.fromEntries(rows);
}

function readServiceTier(member: Member): TokenPrice {
  const tiers = readTiers(member.section(tokenPriceSchema).member('tiers'));
  const price = known({ ...readRates(member), tiers });
  if (member.child('input').absent || member.child('output').absent)
    member.fail('missing_key', 'needs both "input" and "output", in dollars for a million tokens.');
  return price;
}

function readImagePrice(member: Member, name: string): Money | undefined {
  if (/^([\w-]+\/)?\d+x\d+$/.test(name)) return member.read(amount);
  return member.fail('invalid_value', 'must be named QUALITY/SIZE or SIZE, such as hd/1024x1792 or 512x512.');
}

export function readPrice(member: Member): PriceList {
  const price = member.section(priceSchema);
  return {
    ...readRates(member),
    per_image: price.read('per_image'),
    images: readTable(price.member('images'), readImagePrice),
    per_audio_minute: price.read('per_audio_minute'),
    per_request: price.read('per_request'),
    per_search: price.read('per_search'),
    search_sizes: readTable(price.member('search_sizes'), (each) => each.read(amount)),
    always_searches: price.read('always_searches'),
    per_file_search: price.read('per_file_search'),
    service_tiers: readTable(price.member('service_tiers'), readServiceTier),
    speeds: readTable(price.member('speeds'), (each) => each.read(factor)),
    regions: readTable(price.member('regions'), (each) => each.read(factor)),
    tiers: readTiers(price.member('tiers')),
  };
}
