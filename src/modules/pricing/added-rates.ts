import type { Policy } from '../../core/policy.js';
import { type PricedModel, storePrice } from './price.js';

export type Rates = Record<string, unknown>;

/** The rates that the price library adds to each model that the policy declares or routes to. */
export function libraryRatesOf({ models, routing }: Policy): Record<string, Rates> {
  const routed = [...routing.tiers.values()].flatMap(({ model, fallbacks }) => [model, ...fallbacks]);
  const rows = [...models.declared, ...routed].flatMap((name) => {
    const model: PricedModel | undefined = models.find(name);
    const rates = JSON.parse(storePrice(model?.missingRates?.() ?? {})) as Rates;
    return Object.keys(rates).length > 0 ? [[name, rates] as const] : [];
  });
  return Object.fromEntries(rows);
}
