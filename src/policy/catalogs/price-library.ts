// The rates that a policy leaves out for a well-known model. They come with the package, and nothing is downloaded.
import { createRequire } from 'node:module';
import type * as Library from '@pydantic/genai-prices';
import { dollars } from '../../core/money.js';
import { type PriceList, type RateName, sideOf, type TokenPrice } from '../../modules/pricing/price.js';
import { serviceTier } from '../../modules/pricing/rates.js';
import { asMoney, known, type RawRates, tokenPrice } from './facts.js';

const RATES = ['input', 'output', 'cache_read', 'cache_write', 'cache_write_1h'] as const;
const SERVICE_TIERS = ['priority', 'flex'];

let library: typeof Library | undefined;

function lookUp(id: string, options: Library.PriceOptions): Library.PriceCalculation | null {
  library ??= createRequire(import.meta.url)('@pydantic/genai-prices') as typeof Library;
  return library.calcPrice({}, id, options);
}

const undated = (id: string): string => id.toLowerCase().replace(/[-@](latest|\d{4}-?\d\d-?\d\d)$/, '');

const namesIn = (match: Library.MatchLogic): unknown[] =>
  'or' in match ? match.or.flatMap(namesIn) : Object.values(match);

/** The library also matches a part of a name, which may be that of another model. Only a date may differ here. */
function findExactly(id: string, options: Library.PriceOptions): Library.PriceCalculation | undefined {
  const found = lookUp(id, options);
  const isItsName = (name: unknown): boolean => typeof name === 'string' && undated(name) === undated(id);
  return found && [found.model.id, ...namesIn(found.model.match)].some(isItsName) ? found : undefined;
}

/** A rate for a request with more input than `above`. */
function rateAbove(listed: Library.ModelPrice, name: RateName, above = 0): number | undefined {
  const rate = listed[`${name}_mtok`];
  if (typeof rate !== 'object') return rate;
  return rate.tiers.findLast(({ start }) => start <= above)?.price ?? rate.base;
}

/** The stated rate over the listed one. A kind of token that lacks either goes by its plain input or output. */
function proportion(stated: PriceList, listed: Library.ModelPrice, name: RateName): number | undefined {
  const [ours, theirs] = [stated[name], rateAbove(listed, name)];
  if (ours !== undefined && theirs) return Number(dollars(ours)) / theirs;
  return name === sideOf(name) ? undefined : proportion(stated, listed, sideOf(name));
}

function scaledPrice(listed: Library.ModelPrice, factorOf: (name: RateName) => number): TokenPrice {
  const tiers = RATES.map((name) => listed[`${name}_mtok`]).flatMap((rate) =>
    typeof rate === 'object' ? rate.tiers : [],
  );
  const raw: RawRates = new Map();
  for (const above of [0, ...tiers.map(({ start }) => start)]) {
    const rates = RATES.flatMap((name) => {
      const rate = rateAbove(listed, name, above);
      return rate === undefined ? [] : [[name, rate * factorOf(name)] as const];
    });
    raw.set(above, Object.fromEntries(rates));
  }
  return tokenPrice(raw, 1);
}

/** What `stated` leaves out, in proportion to it. The host at `baseUrl` may have other rates than the model's maker. */
export function libraryRates(id: string, stated: PriceList, baseUrl?: string): PriceList {
  if (!stated.input || stated.output === undefined) return {};
  // A relay puts the maker's name before the model's.
  const found = findExactly(id, { providerApiUrl: baseUrl }) ?? findExactly(id.replace(/^.*\//, ''), {});
  if (!found) return {};
  const { model, model_price: listed, provider } = found;
  const factor = proportion(stated, listed, 'input');
  if (factor === undefined) return {};
  const factorOf = (name: RateName): number => proportion(stated, listed, name) ?? factor;

  const services = SERVICE_TIERS.flatMap((name) => {
    const priceContext = { service_tier: name };
    const served = lookUp(model.id, { providerId: provider.id, priceContext })?.model_price ?? listed;
    // The library gives the standard rates for a tier that it does not know.
    const isKnown = rateAbove(served, 'input') !== rateAbove(listed, 'input');
    return isKnown && !serviceTier(stated, name) ? [[name, scaledPrice(served, factorOf)] as const] : [];
  });
  const rates = {
    ...scaledPrice(listed, factorOf),
    per_search: asMoney(listed.web_searches_kcount, factor / 1000),
    per_file_search: asMoney(listed.storage_searches_kcount, factor / 1000),
  };
  return known({
    ...Object.fromEntries(Object.entries(rates).filter(([key]) => !(key in stated))),
    service_tiers: services.length > 0 ? Object.fromEntries(services) : undefined,
  });
}
