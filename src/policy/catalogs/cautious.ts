import type { ModelFacts, Price, TokenRates } from '../../core/models/model.js';
import { known, type RateName, TOKEN_RATES } from './facts.js';

function agreed<T>(facts: readonly (T | undefined)[]): T | undefined {
  return facts.every((fact) => fact === facts[0]) ? facts[0] : undefined;
}

/** Empty if any is unknown, since that one might be the worst. */
function ascending<T extends number | bigint>(values: readonly (T | undefined)[]): T[] {
  const given = values.filter((value) => value !== undefined);
  return given.length < values.length ? [] : given.sort((a, b) => Number(a > b) - Number(a < b));
}

function dearestRates(prices: readonly Price[], above: number): TokenRates {
  const inForce = prices.map(({ tiers = [], ...base }) =>
    tiers.reduce<TokenRates>(
      (rates, tier) => (tier.above_tokens <= above ? { ...rates, ...tier } : rates),
      base,
    ),
  );
  const dearest = (name: RateName): bigint | undefined => {
    if (inForce.every((rates) => rates[name] === undefined)) return undefined;
    // A vendor with no cache rate bills those tokens as input.
    return ascending(inForce.map((rates) => rates[name] ?? (name === 'output' ? undefined : rates.input))).at(
      -1,
    );
  };
  return known(Object.fromEntries(TOKEN_RATES.map((name) => [name, dearest(name)])));
}

/** What is safe to assume of a model that several vendors offer, when nothing says which one serves it. */
export function mostCautious(offers: readonly ModelFacts[]): ModelFacts {
  const prices = offers.map(({ price }) => price);
  const thresholds = new Set(prices.flatMap(({ tiers = [] }) => tiers.map((tier) => tier.above_tokens)));
  const tiers = ascending([...thresholds]).map((above) => ({
    above_tokens: above,
    ...dearestRates(prices, above),
  }));
  return known({
    tool_calling: agreed(offers.map((offer) => offer.tool_calling)),
    reasoning: agreed(offers.map((offer) => offer.reasoning)),
    vision: agreed(offers.map((offer) => offer.vision)),
    context_tokens: ascending(offers.map((offer) => offer.context_tokens))[0],
    // Known only if all agree: the smallest would make the hold too small, and a vendor might reject the largest.
    max_output_tokens: agreed(offers.map((offer) => offer.max_output_tokens)),
    price: { ...dearestRates(prices, 0), ...(tiers.length > 0 && { tiers }) },
  });
}
