import { amend } from '../../../core/amend.js';
import type { Ticket } from '../../../core/calls/admit.js';
import type { CallInput } from '../../../engine/calls/request.js';
import {
  type FurtherModelOptions,
  LONGEST_OPTION,
  MOST_FURTHER_MODELS,
  type PriceOptions,
  STANDARD,
} from '../../../modules/pricing/options.js';
import { isMapping } from '../../../core/json.js';
import { refuse, type Refused } from '../../../core/refusal.js';
import { countIn, fieldsOf, itemsOf, type JsonFields, textIn } from './fields.js';
import { offeredTools, toolsInHistory } from './offered-tools.js';
import { rateOptionsIn } from './usage.js';

// What a request asks for that changes its price, and the models that it names beside its own.

/** The members of a body that can name further models. */
const NAMING_KEYS = ['models', 'fallbacks', 'tools', 'plugins', 'messages', 'input'] as const;
type NamingKey = (typeof NAMING_KEYS)[number];

/** One place in a body that holds a model's name. */
interface Mention extends Omit<FurtherModelOptions, 'model'> {
  readonly holder: object;
  readonly key: string | number;
}

const nameAt = ({ holder, key }: Mention): unknown => Reflect.get(holder, key);

function mentionsIn(member: NamingKey, list: unknown): Mention[] {
  if (!Array.isArray(list)) return [];
  if (member === 'messages' || member === 'input') return mentionsIn('tools', toolsInHistory(list));
  return list.flatMap((item: unknown, index): Mention[] => {
    if (member === 'models') return [{ holder: list, key: index, runs: 'instead' }];
    if (member === 'fallbacks') {
      if (!isMapping(item)) return [{ holder: list, key: index, runs: 'after' }];
      const { speed } = rateOptionsIn(item);
      return [
        { holder: item, key: 'model', runs: 'after', max_output_tokens: countIn(item.max_tokens), speed },
      ];
    }
    const tool = fieldsOf(item);
    // OpenRouter's own tools have their settings under `parameters`, where a function has its schema.
    const holder = textIn(tool.type).startsWith('openrouter:') ? fieldsOf(tool.parameters) : tool;
    const use = {
      runs: tool.type === 'image_generation' ? 'tool' : 'advisor',
      max_output_tokens: countIn(holder.max_tokens ?? holder.max_completion_tokens),
      uses: countIn(holder.max_uses),
    } as const;
    const panel: unknown[] = Array.isArray(holder.analysis_models) ? holder.analysis_models : [];
    return [
      ...((holder.model ?? null) === null ? [] : [{ holder, key: 'model', ...use }]),
      ...panel.map((_, key) => ({ holder: panel, key, ...use })),
    ];
  });
}

const mentionsOf = (body: JsonFields): Mention[] => NAMING_KEYS.flatMap((key) => mentionsIn(key, body[key]));

/** The members in which a further model's name in the policy has to become its id, as JSON text. */
export function withModelIds(body: JsonFields, ids: Ticket['further_model_ids']): Record<string, string> {
  if (!ids) return {};
  const idOf = new Map<unknown, string>(Object.entries(ids));
  const changed: Record<string, string> = {};
  for (const member of NAMING_KEYS) {
    if (!mentionsIn(member, body[member]).some((mention) => idOf.has(nameAt(mention)))) continue;
    const copy = structuredClone(body[member]);
    for (const mention of mentionsIn(member, copy))
      Reflect.set(mention.holder, mention.key, idOf.get(nameAt(mention)) ?? nameAt(mention));
    changed[member] = JSON.stringify(copy);
  }
  return changed;
}

const NAMED_OPTIONS = ['service_tier', 'speed', 'inference_geo'];

/** A provider might make something of an odd value that we would not hold for. */
export function checkOptions(body: JsonFields): Refused | undefined {
  const invalid = (message: string): Refused => refuse('invalid_request', message);
  const odd = NAMED_OPTIONS.find((key) => typeof (body[key] ?? '') !== 'string');
  if (odd !== undefined) return invalid(`"${odd}" must be text. Give its name, or leave it out.`);
  if (!Array.isArray(body.models ?? [])) return invalid('"models" must be a list of the names of models.');
  if (!Array.isArray(body.fallbacks ?? []) && body.fallbacks !== 'default')
    return invalid('"fallbacks" must be a list of models, or "default".');
  const names = mentionsOf(body).map(nameAt);
  if (names.length > MOST_FURTHER_MODELS)
    return invalid(`The request names ${names.length} further models. Name at most ${MOST_FURTHER_MODELS}.`);
  return names.every((name) => typeof name === 'string' && name !== '' && name.length <= 1000)
    ? undefined
    : invalid(`Each model under "models" or "fallbacks", or in a tool or a plugin, must be a model's name.`);
}

export const optionName = (value: unknown): string | undefined =>
  textIn(value).slice(0, LONGEST_OPTION) || undefined;

// Held for a search tool that has no limit of its own.
const NOMINAL_SEARCHES = 10;

export const usesSearchPlugin = ({ plugins }: JsonFields): boolean =>
  itemsOf(plugins).some(({ id, enabled }) => id === 'web' && enabled !== false);

/** `web_search_options` orders a search, and a tool only allows some. Coding agents offer one in every request. */
function searchOptions(body: JsonFields): PriceOptions {
  const tools = offeredTools(body).filter(({ type }) => /^(openrouter:)?(web|x)_search/.test(textIn(type)));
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

function chatImages(body: JsonFields, choices: number): number | undefined {
  if (offeredTools(body).some(({ type }) => textIn(type).endsWith('image_generation'))) return 1;
  if (!Array.isArray(body.modalities)) return undefined;
  return asksFor(body, 'image') ? choices : 0;
}

const asksFor = ({ modalities }: JsonFields, modality: string): boolean =>
  Array.isArray(modalities) && modalities.some((each) => textIn(each).toLowerCase() === modality);

function compacts({ context_management, compaction }: JsonFields): boolean {
  const edits = itemsOf(isMapping(context_management) ? context_management.edits : context_management);
  return isMapping(compaction) || edits.some(({ type }) => textIn(type).startsWith('compact'));
}

export const livesAnHour = (cacheControl: unknown): boolean => fieldsOf(cacheControl).ttl === '1h';

/** Leaves out what a request does not ask for, to keep a plain call's audit entry short. */
export function asked(options: PriceOptions): Pick<CallInput, 'options'> {
  const given = Object.entries(options).filter(
    ([key, value]) =>
      value !== undefined && (value !== false || key === 'cache_control') && value !== STANDARD,
  );
  return given.length > 0 ? { options: Object.fromEntries(given) } : {};
}

/** `inPrompt` has the options that only the parts of the prompt show. */
export function readOptions(
  body: JsonFields,
  choices: number,
  inPrompt: PriceOptions,
): Pick<CallInput, 'options' | 'further_models'> {
  const caches = [
    body.cache_control,
    ...offeredTools(body).flatMap((tool) => [tool.cache_control, tool.caching]),
  ];
  const further_models = mentionsOf(body).map((mention) => {
    const { runs, max_output_tokens, uses, speed } = mention;
    return { model: textIn(nameAt(mention)), runs, max_output_tokens, uses, speed };
  });
  const options = asked(
    amend(inPrompt, rateOptionsIn(body), searchOptions(body), {
      cache_control: caches.some(Boolean) || inPrompt.cache_control,
      one_hour_cache: inPrompt.one_hour_cache === true || caches.some(livesAnHour),
      audio_output: asksFor(body, 'audio'),
      chat_images: chatImages(body, choices),
      predicted_tokens: isMapping(body.prediction)
        ? Buffer.byteLength(JSON.stringify(body.prediction))
        : undefined,
      compaction: compacts(body),
      // An OpenRouter preset is stored there, and may list models.
      unnamed_models: body.fallbacks === 'default' || Boolean(body.preset),
    }),
  );
  return { ...options, ...(further_models.length > 0 && { further_models }) };
}
