import { isMapping } from '../../core/json.js';
import type { ModelFacts } from '../../core/models/model.js';
import { mostCautious } from './cautious.js';
import {
  asCount,
  asEntry,
  asFlag,
  type CatalogIndex,
  type CatalogEntry,
  known,
  type RawRates,
  tokenPrice,
} from './facts.js';

function rawRates(cost: CatalogEntry): RawRates {
  const raw: RawRates = new Map([[0, cost]]);
  for (const rates of Array.isArray(cost.tiers) ? cost.tiers.map(asEntry) : []) {
    const above = asCount(asEntry(rates.tier).size);
    if (above !== undefined) raw.set(above, rates);
  }
  // This older key repeats the first of `tiers`, whatever its real threshold.
  if (raw.size === 1) raw.set(200_000, asEntry(cost.context_over_200k));
  return raw;
}

function factsOf(entry: CatalogEntry): ModelFacts {
  const limit = asEntry(entry.limit);
  const { input } = asEntry(entry.modalities);
  // Some models take less input than their whole context, and a request has to fit in that.
  const window = Math.min(asCount(limit.context) ?? Infinity, asCount(limit.input) ?? Infinity);
  return known({
    tool_calling: asFlag(entry.tool_call),
    reasoning: asFlag(entry.reasoning),
    vision: Array.isArray(input) ? input.includes('image') : undefined,
    context_tokens: asCount(window),
    max_output_tokens: asCount(limit.output),
    price: tokenPrice(rawRates(asEntry(entry.cost)), 1),
  });
}

export function indexModelsDev(data: CatalogEntry): CatalogIndex {
  const qualified = new Map<string, CatalogEntry>();
  const offers = new Map<string, Map<string, CatalogEntry>>();
  for (const [vendor, listing] of Object.entries(data)) {
    for (const [id, entry] of Object.entries(asEntry(asEntry(listing).models))) {
      if (!isMapping(entry)) continue;
      qualified.set(`${vendor}/${id}`, entry);
      offers.set(id, (offers.get(id) ?? new Map<string, CatalogEntry>()).set(vendor, entry));
    }
  }
  return {
    size: qualified.size,
    names: () => new Set([...qualified.keys(), ...offers.keys()]),
    find(name, vendor) {
      const offered = offers.get(name);
      const from = (seller?: string): CatalogEntry | undefined =>
        seller === undefined ? undefined : offered?.get(seller);
      const entry = from(vendor?.name) ?? qualified.get(name) ?? from(vendor?.api);
      if (entry) return factsOf(entry);
      return offered && mostCautious([...offered.values()].map(factsOf));
    },
  };
}
