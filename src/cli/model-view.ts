import { type PricedFacts, storePrice, type TokenRates } from '../modules/pricing/price.js';
import type { Model, Models } from '../core/models/model.js';
import { dollars, type Dollars, type Money } from '../core/money.js';

type RatesView = Readonly<
  Record<'input' | 'output' | 'cache_read' | 'cache_write' | 'cache_write_1h', Dollars | null>
>;

/** A model as JSON, where null is unknown. */
export interface ModelView extends Pick<Model, 'name' | 'id' | 'provider'> {
  readonly source: 'policy' | 'catalog';
  readonly tool_calling: boolean | null;
  readonly reasoning: boolean | null;
  readonly vision: boolean | null;
  readonly context_tokens: number | null;
  readonly max_output_tokens: number | null;
  readonly trains_on_data: boolean | null;
  readonly price: RatesView & {
    readonly per_image: Dollars | null;
    readonly per_audio_minute: Dollars | null;
    readonly tiers: readonly (RatesView & { readonly above_tokens: number })[];
  };
}

function amount(money: Money | undefined): Dollars | null {
  return money === undefined ? null : dollars(money);
}

function viewRates(rates: TokenRates): RatesView {
  return {
    input: amount(rates.input),
    output: amount(rates.output),
    cache_read: amount(rates.cache_read),
    cache_write: amount(rates.cache_write),
    cache_write_1h: amount(rates.cache_write_1h),
  };
}

function viewModel(
  { name, id, provider, price, ...facts }: Model & PricedFacts,
  source: ModelView['source'],
): ModelView {
  return {
    name,
    id,
    provider,
    source,
    tool_calling: facts.tool_calling ?? null,
    reasoning: facts.reasoning ?? null,
    vision: facts.vision ?? null,
    context_tokens: facts.context_tokens ?? null,
    max_output_tokens: facts.max_output_tokens ?? null,
    trains_on_data: facts.trains_on_data ?? null,
    price: {
      // The prices of options are shown only where they are known.
      ...(JSON.parse(storePrice(price)) as object),
      ...viewRates(price),
      per_image: amount(price.per_image),
      per_audio_minute: amount(price.per_audio_minute),
      tiers: (price.tiers ?? []).map((tier) => ({ above_tokens: tier.above_tokens, ...viewRates(tier) })),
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
