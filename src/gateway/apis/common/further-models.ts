// The models that a request names beside its own.
import type { Ticket } from '../../../core/calls/admit.js';
import { isMapping } from '../../../core/json.js';
import { refuse, type Refused } from '../../../core/refusal.js';
import { type FurtherModelOptions, MOST_FURTHER_MODELS } from '../../../modules/pricing/options.js';
import { countIn, fieldsOf, type JsonFields, textIn } from './fields.js';
import { toolsInHistory } from './offered-tools.js';
import { rateOptionsIn } from './usage.js';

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

/** A provider might make something of an odd value that we would not hold for. */
export function checkFurtherModels(body: JsonFields): Refused | undefined {
  const invalid = (message: string): Refused => refuse('invalid_request', message);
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

export function furtherModelsIn(body: JsonFields): FurtherModelOptions[] {
  return mentionsOf(body).map(({ holder, key, ...use }) => ({
    model: textIn(Reflect.get(holder, key)),
    ...use,
  }));
}
