// What a request asks for that changes its price.
import { amend } from '../../../core/amend.js';
import { isMapping } from '../../../core/json.js';
import { type PriceOptions, STANDARD } from '../../../modules/pricing/options.js';
import { countIn, fieldsOf, itemsOf, type JsonFields, textIn } from './fields.js';
import { optionName, rateOptionsIn } from './usage.js';

// Held for a search tool that has no limit of its own.
const NOMINAL_SEARCHES = 10;

export const usesSearchPlugin = ({ plugins }: JsonFields): boolean =>
  itemsOf(plugins).some(({ id, enabled }) => id === 'web' && enabled !== false);

/** `web_search_options` orders a search, and a tool only allows some. Coding agents offer one in every request. */
function searchOptions(body: JsonFields, offered: readonly JsonFields[]): PriceOptions {
  const tools = offered.filter(({ type }) => /^(openrouter:)?(web|x)_search/.test(textIn(type)));
  const isOrdered = isMapping(body.web_search_options);
  const searches = tools.reduce(
    (sum, { max_uses }) => sum + (countIn(max_uses ?? body.max_tool_calls) ?? NOMINAL_SEARCHES),
    Number(isOrdered || usesSearchPlugin(body)),
  );
  if (searches === 0) return {};
  const sizes = [fieldsOf(body.web_search_options), ...tools].map((each) => each.search_context_size);
  return {
    searches: Math.min(searches, Number.MAX_SAFE_INTEGER),
    search_fee_optional: !isOrdered,
    search_size: optionName(sizes.find(Boolean)),
  };
}

function chatImages(body: JsonFields, offered: readonly JsonFields[], choices: number): number | undefined {
  if (offered.some(({ type }) => textIn(type).endsWith('image_generation'))) return 1;
  if (!Array.isArray(body.modalities)) return undefined;
  return asksFor(body, 'image') ? choices : 0;
}

const asksFor = ({ modalities }: JsonFields, modality: string): boolean =>
  Array.isArray(modalities) && modalities.some((each) => textIn(each).toLowerCase() === modality);

/** How the request lets the provider edit its history. */
export const editsIn = ({ context_management: given }: JsonFields): JsonFields[] =>
  itemsOf(isMapping(given) ? given.edits : given);

export const livesAnHour = (cacheControl: unknown): boolean => fieldsOf(cacheControl).ttl === '1h';

/** Leaves out what a request does not ask for, to keep a plain call's audit entry short. */
export function asked(options: PriceOptions): { options?: PriceOptions } {
  const given = Object.entries(options).filter(
    ([key, value]) =>
      value !== undefined && (value !== false || key === 'cache_control') && value !== STANDARD,
  );
  return given.length > 0 ? { options: Object.fromEntries(given) } : {};
}

/** `inPrompt` has the options that only the parts of the prompt show. */
export function optionsIn(
  body: JsonFields,
  offered: readonly JsonFields[],
  choices: number,
  inPrompt: PriceOptions,
): PriceOptions {
  const caches = [body.cache_control, ...offered.flatMap((tool) => [tool.cache_control, tool.caching])];
  return amend(inPrompt, rateOptionsIn(body), searchOptions(body, offered), {
    cache_control: caches.some(Boolean) || inPrompt.cache_control,
    one_hour_cache: inPrompt.one_hour_cache === true || caches.some(livesAnHour),
    file_searches: offered.some(({ type }) => type === 'file_search')
      ? (countIn(body.max_tool_calls) ?? NOMINAL_SEARCHES)
      : undefined,
    audio_output: asksFor(body, 'audio'),
    chat_images: chatImages(body, offered, choices),
    predicted_tokens: isMapping(body.prediction)
      ? Buffer.byteLength(JSON.stringify(body.prediction))
      : undefined,
    compaction:
      isMapping(body.compaction) || editsIn(body).some(({ type }) => textIn(type).startsWith('compact')),
    // An OpenRouter preset is stored there, and may list models.
    unnamed_models: body.fallbacks === 'default' || Boolean(body.preset),
  });
}
