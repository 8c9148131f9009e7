import * as z from 'zod';
import { type Price, type PriceTier, TOKEN_RATES, type TokenRates } from '../../core/models/model.js';
import { dollars, dollarsSchema, type Money, money } from '../../core/money.js';
import { isUnitMistake, known } from '../catalogs/facts.js';
import type { Member } from '../section.js';

const amount = dollarsSchema.transform(money).optional();

export function amountSchema(description: string): typeof amount {
  return amount.describe(description);
}

const rates = {
  input: amountSchema('Dollars for a million input tokens.'),
  output: amountSchema('Dollars for a million output tokens.'),
  cache_read: amountSchema('Dollars for a million tokens read from the cache.'),
  cache_write: amountSchema('Dollars for a million tokens written to the cache.'),
  cache_write_1h: amountSchema('Dollars for a million tokens written to a cache that lives an hour.'),
};

const priceTierSchema = z.strictObject({
  above_tokens: z
    .int()
    .positive()
    .describe('These rates apply to a request with more input tokens than this.'),
  ...rates,
});

export const priceSchema = z.strictObject({
  ...rates,
  per_image: amountSchema('Dollars for one generated image.'),
  per_audio_minute: amountSchema('Dollars for one minute of transcribed audio.'),
  tiers: z.array(priceTierSchema).nullish().describe('Other rates for long requests.'),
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

export function readPrice(member: Member): Price {
  const price = member.section(priceSchema);
  return {
    ...readRates(member),
    per_image: price.read('per_image'),
    per_audio_minute: price.read('per_audio_minute'),
    tiers: readTiers(price.member('tiers')),
  };
}
