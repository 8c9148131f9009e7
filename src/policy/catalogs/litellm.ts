import { isMapping } from '../../core/json.js';
import type { ModelFacts, Price, RateName } from '../../core/models/model.js';
import {
  asCount,
  asEntry,
  asFlag,
  asMoney,
  asNumber,
  type CatalogIndex,
  type CatalogEntry,
  known,
  type RawRates,
  tokenPrice,
} from './facts.js';

const RATE_KEYS = new Map<string, RateName>([
  ['input_cost_per_token', 'input'],
  ['output_cost_per_token', 'output'],
  ['cache_read_input_token_cost', 'cache_read'],
  ['cache_creation_input_token_cost', 'cache_write'],
  ['cache_creation_input_token_cost_above_1hr', 'cache_write_1h'],
]);
const ABOVE = /^(.+)_above_(\d{1,9})k_tokens$/;

const MODEL_KEY =
  /^(?:litellm_provider$|mode$|max_\w*tokens$|supports_|(?:in|out)put_cost_per_|tiered_pricing$)/;
// These look like models, but are the format's documentation and two vendors' price bands.
const NOT_A_MODEL = /^(?:sample_spec$|(?:fireworks|together)-ai-)/;

function isModel(name: string, entry: unknown): entry is CatalogEntry {
  return isMapping(entry) && !NOT_A_MODEL.test(name) && Object.keys(entry).some((key) => MODEL_KEY.test(key));
}

function rawRates(entry: CatalogEntry): RawRates {
  const raw: RawRates = new Map();
  const collect = (source: CatalogEntry, from: number): void => {
    for (const [key, value] of Object.entries(source)) {
      const [, stem = key, thousands] = ABOVE.exec(key) ?? [];
      const rate = RATE_KEYS.get(stem);
      const above = thousands === undefined ? from : Number(thousands) * 1000;
      if (rate) raw.set(above, { ...raw.get(above), [rate]: value });
    }
  };
  collect(entry, 0);
  for (const tier of Array.isArray(entry.tiered_pricing) ? entry.tiered_pricing.map(asEntry) : []) {
    const from: unknown = Array.isArray(tier.range) ? tier.range[0] : undefined;
    const above = asNumber(from) === 0 ? 0 : asCount(from);
    if (above !== undefined) collect(tier, above);
  }
  return raw;
}

function unitPrice(entry: CatalogEntry): Price {
  if (entry.mode === 'image_generation') {
    // Older entries price a generated image under "input". Where output is billed by token, that key prices
    // an uploaded one.
    const older = entry.output_cost_per_image_token === undefined ? entry.input_cost_per_image : undefined;
    return { per_image: asMoney(entry.output_cost_per_image ?? older, 1) };
  }
  if (entry.mode !== 'audio_transcription') return {};
  // The one charge for a second of audio is filed under either key, or under both.
  const rates = [entry.input_cost_per_second, entry.output_cost_per_second].flatMap(
    (rate) => asNumber(rate) ?? [],
  );
  return rates.length > 0 ? { per_audio_minute: asMoney(Math.max(...rates), 60) } : {};
}

function factsOf(entry: CatalogEntry): ModelFacts {
  return known({
    tool_calling: asFlag(entry.supports_function_calling),
    reasoning: asFlag(entry.supports_reasoning),
    vision: asFlag(entry.supports_vision),
    // Never `max_tokens`, which is the output limit for most models.
    context_tokens: asCount(entry.max_input_tokens),
    max_output_tokens: asCount(entry.max_output_tokens),
    price: known({ ...tokenPrice(rawRates(entry), 1_000_000), ...unitPrice(entry) }),
  });
}

export function indexLiteLlm(data: CatalogEntry): CatalogIndex {
  const entries = new Map<string, CatalogEntry>();
  for (const [name, entry] of Object.entries(data)) if (isModel(name, entry)) entries.set(name, entry);
  return {
    size: entries.size,
    names: () => entries.keys(),
    find(name, vendor) {
      const entry = (vendor && entries.get(`${vendor.name}/${name}`)) ?? entries.get(name);
      return entry && factsOf(entry);
    },
  };
}
