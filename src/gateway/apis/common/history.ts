import { createHash } from 'node:crypto';
import { isMapping } from '../../../core/json.js';
import { estimateWithLimit } from './estimate.js';
import type { Conversation, CountRequest, SeenInput } from '../api.js';
import { fieldsOf, itemsOf, type JsonFields } from './fields.js';
import { offeredTools } from './offered-tools.js';
import { parseReply } from './reply.js';

// A chat request as a conversation: how it grew from an earlier request, and how to have it counted.

/** These change from turn to turn, and the model reads none of them. */
const UNREAD = new Set([
  'model',
  'stream',
  'stream_options',
  'max_tokens',
  'max_completion_tokens',
  'max_output_tokens',
  'temperature',
  'top_p',
  'metadata',
  'client_metadata',
  'user',
  'cache_control',
]);

/** The fields that each API's counting route takes. Chat completions has no such route. */
const COUNTING_ROUTES: Readonly<Record<string, { path: string; fields: readonly string[] }>> = {
  '/messages': {
    path: '/messages/count_tokens',
    fields: [
      'messages',
      'system',
      'tools',
      'tool_choice',
      'thinking',
      'output_config',
      'output_format',
      'context_management',
    ],
  },
  '/responses': {
    path: '/responses/input_tokens',
    fields: ['input', 'instructions', 'tools', 'tool_choice', 'parallel_tool_calls', 'reasoning', 'text'],
  },
};

// Anthropic calls its count an estimate that may differ "by a small amount".
const COUNT_MARGIN = 1.02;
// How far back an earlier request of the conversation is looked for, in messages.
const LONGEST_TURN = 64;
const MOST_SYSTEM_BLOCKS = 16;

const only = (fields: JsonFields, keep: (key: string) => boolean): JsonFields =>
  Object.fromEntries(Object.entries(fields).filter(([key]) => keep(key)));

/** A text that no other value has, to be hashed. A string is given its length, since escaping it is the slow part of JSON. */
function spelling(value: unknown, leftOut?: readonly string[]): string {
  if (typeof value === 'string') return `"${value.length}:${value}`;
  if (Array.isArray(value)) return `${value.reduce((text: string, item) => text + spelling(item), '[')}]`;
  if (!isMapping(value)) return `${String(value)},`;
  let text = '{';
  for (const key in value)
    if (value[key] !== undefined && !leftOut?.includes(key)) text += spelling(key) + spelling(value[key]);
  return `${text}}`;
}

const MARK = ['cache_control'];
const MARK_AND_CONTENT = [...MARK, 'content'];

/** Clients move their cache marks to the latest message, and respell its text as a block in order to mark it. */
function unmarkedSpelling(part: unknown): string {
  const content = isMapping(part) && 'role' in part ? part.content : undefined;
  const blocks: unknown = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
  if (!Array.isArray(blocks)) return spelling(part, MARK);
  const spelt = blocks.reduce((text: string, block) => text + spelling(block, MARK), '');
  return `(${spelling(part, MARK_AND_CONTENT)}${spelt})`;
}

// One call of the hash costs as much as about this many characters do.
const HASHED_AT_ONCE = 1000;

/** A provider that drops or summarises parts of a prompt reports less than it might bill the next time. */
function isEditedByProvider({
  context_management,
  compaction,
  truncation,
  transforms,
  plugins,
}: JsonFields): boolean {
  const edits = Array.isArray(context_management) ? context_management : fieldsOf(context_management).edits;
  return (
    itemsOf(edits).some(({ keep }) => keep !== 'all') ||
    truncation === 'auto' ||
    [compaction, transforms, plugins].some(Boolean)
  );
}

/** Gives nothing where the provider adds input of its own, or takes some away. */
export function conversationOf(
  fields: JsonFields,
  path: string,
  isOpenEnded = false,
): Conversation | undefined {
  const key = path === '/responses' ? 'input' : 'messages';
  const messages: readonly unknown[] = [fields[key]].flat();
  const system: readonly unknown[] = [fields.system ?? []].flat();
  const settings = only(fields, (name) => name !== key && name !== 'system' && !UNREAD.has(name));
  const tools = offeredTools(fields);
  if (isEditedByProvider(fields) || (isOpenEnded && estimateWithLimit({ ...settings, tools }, []).open_ended))
    return undefined;
  // A deferred tool is not in a count until a later message refers to it.
  const deferred = tools.filter(({ defer_loading }) => defer_loading);

  let hashes: string[] | undefined;
  /** A hash of the conversation as it stood after each of its last messages, latest first. */
  function history(): string[] {
    if (hashes) return hashes;
    const chain = createHash('sha256').update(spelling([path, settings]), 'utf16le');
    const found: string[] = [];
    let unhashed = '';
    for (const [index, message] of messages.entries()) {
      unhashed += unmarkedSpelling(message);
      const isRecent = index >= messages.length - LONGEST_TURN;
      if (!isRecent && unhashed.length < HASHED_AT_ONCE) continue;
      chain.update(unhashed, 'utf16le');
      unhashed = '';
      if (isRecent) found.push(chain.copy().digest('base64'));
    }
    return (hashes = found.reverse());
  }
  let systemHashes: string[] | undefined;
  // Some clients put a value of the moment in one system block, so each block is compared by itself.
  const systemIds = (): string[] =>
    (systemHashes ??= system
      .slice(0, MOST_SYSTEM_BLOCKS)
      .map((block) => createHash('sha256').update(unmarkedSpelling(block), 'utf16le').digest('base64')));

  function boundAfter(seen: SeenInput, newMessages: number): number | undefined {
    const now = systemIds();
    const added = estimateWithLimit(
      {
        system: system.filter((_, index) => now[index] === undefined || now[index] !== seen.system[index]),
        messages: messages.slice(messages.length - newMessages),
        tools: deferred,
      },
      [],
    );
    return added.open_ended ? undefined : seen.tokens + added.input_tokens;
  }

  function countRequest(model: string): CountRequest | undefined {
    const route = COUNTING_ROUTES[path];
    if (!route) return undefined;
    const isTaken = (name: string): boolean => route.fields.includes(name);
    return {
      path: route.path,
      outgoing: () => ({
        body: Buffer.from(JSON.stringify({ model, ...only(fields, isTaken) })),
        contentType: 'application/json',
      }),
      readBound(reply) {
        const { input_tokens: count } = parseReply(reply);
        if (typeof count !== 'number' || !Number.isSafeInteger(count) || count <= 0) return undefined;
        const uncounted = only(settings, (name) => !isTaken(name));
        return Math.ceil(count * COUNT_MARGIN) + estimateWithLimit(uncounted, []).input_tokens;
      },
    };
  }

  return {
    seen: (scope, tokens) => [scope + (history()[0] ?? ''), { tokens, system: systemIds() }],
    boundFrom(scope, earlier) {
      for (const [newMessages, id] of history().entries()) {
        const seen = earlier.get(scope + id);
        if (seen) return boundAfter(seen, newMessages);
      }
      return undefined;
    },
    countRequest,
  };
}
