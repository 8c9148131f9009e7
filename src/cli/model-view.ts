import { type PricedFacts, storePrice, type TokenRates } from '../modules/pricing/price.js';
import type { Model, Models } from '../core/models/model.js';
import { dollars, type Dollars, type Money } from '../core/money.js';

const FACTS = [
  'tool_calling',
  'reasoning',
  'vision',
  'context_tokens',
  'max_output_tokens',
  'trains_on_data',
] as const;
const RATES = ['input', 'output', 'cache_read', 'cache_write', 'cache_write_1h'] as const;

/** A model as JSON, where null is unknown. */
export type ModelView = ReturnType<typeof viewModel>;

function fields<Key extends string, Value>(
  keys: readonly Key[],
  valueOf: (key: Key) => Value,
): Record<Key, Value> {
  return Object.fromEntries(keys.map((key) => [key, valueOf(key)])) as Record<Key, Value>;
}

const amount = (money: Money | undefined): Dollars | null => (money === undefined ? null : dollars(money));

const viewRates = (rates: TokenRates): Record<(typeof RATES)[number], Dollars | null> =>
  fields(RATES, (rate) => amount(rates[rate]));

function viewModel(
  { name, id, provider, price, ...facts }: Model & PricedFacts,
  source: 'policy' | 'catalog',
) {
  const tiers = (price.tiers ?? []).map((tier) => ({
    above_tokens: tier.above_tokens,
    ...viewRates(tier),
  }));
  return {
    name,
    id,
    provider,
    source,
    ...fields(FACTS, (fact) => facts[fact] ?? null),
    price: {
      // The prices of options are shown only where they are known.
      ...(JSON.parse(storePrice(price)) as object),
      ...viewRates(price),
      per_image: amount(price.per_image),
      per_audio_minute: amount(price.per_audio_minute),
      tiers,
    },
  };
}

/** The models whose name or id contains `word`, in any letter case. */
export function viewModels(models: Models, word = ''): ModelView[] {
  const declared = new Set(models.declared);
  const mentions = (text: string): boolean => text.toLowerCase().includes(word.toLowerCase());
  return [...new Set(models.names())].flatMap((name) => {
    const model = models.find(name);
    if (!model || !(mentions(name) || mentions(model.id))) return [];
    return viewModel(model, declared.has(name) ? 'policy' : 'catalog');
  });
}
