import { canonicalJson } from '../../../core/json.js';
import { refuse } from '../../../core/refusal.js';
import type { RequestedTool } from '../../../core/tools/tool-calls.js';
import type { UsageReport } from '../../../modules/pricing/cost.js';
import type { EventFormat, ReplyFacts } from '../api.js';
import { chatEndpoint } from '../common/chat-endpoint.js';
import { countIn, fieldsOf, itemsOf, type JsonFields, textIn } from '../common/fields.js';
import { offeredTools } from '../common/offered-tools.js';
import { errorIn, eventText, isRequested, parseReply, requestedTool, textBytes } from '../common/reply.js';
import { usageIn } from '../common/usage.js';
import { clearsByItself, type WireError } from '../errors.js';
import { responsesConversation } from './responses-conversation.js';
import { endUser, errorBody } from './shared.js';

/** A shell in the provider's container, and xAI's searches of X, look like calls for the client. */
function ranAtProvider({ type, call_id, environment, execution }: JsonFields): boolean {
  if (type === 'shell_call') return textIn(fieldsOf(environment).type).startsWith('container');
  if (type === 'custom_tool_call') return textIn(call_id).startsWith('xs_call');
  return type === 'tool_search_call' && execution === 'server';
}

/** Items that ask the client to act have a `call_id`. Most hosted tools have none, and have already run. */
function isToolCall(item: JsonFields): boolean {
  const { type, call_id = null } = item;
  return (
    type === 'function_call' ||
    type === 'mcp_approval_request' ||
    (call_id !== null && textIn(type).endsWith('_call') && !ranAtProvider(item))
  );
}

/** Opening a page that a search found has no fee. */
function isSearch({ type, action }: JsonFields): boolean {
  return /^(web|x)_search_call$/.test(textIn(type)) && (fieldsOf(action).type ?? 'search') === 'search';
}

function usageOf(response: JsonFields): UsageReport | undefined {
  const usage = usageIn(response.usage, response);
  if (!usage) return undefined;
  const made = itemsOf(response.output).filter(({ status }) => status !== 'failed');
  const counted = countIn(fieldsOf(fieldsOf(response.tool_usage).web_search).num_requests);
  const searches = usage.searches ?? counted ?? made.filter(isSearch).length;
  const images = made.filter(({ type }) => type === 'image_generation_call').length;
  return { ...usage, ...(searches > 0 && { searches }), ...(images > 0 && { images }) };
}

function toolOf(item: JsonFields): RequestedTool {
  // Codex's patch is bare text here, and `command` to its hook. One rule must read both.
  if (item.name === 'apply_patch' && typeof item.input === 'string')
    return requestedTool(item.name, { command: item.input }, item.call_id);
  const given = item.arguments ?? item.input ?? item.action ?? item.actions ?? item.operation;
  return requestedTool(item.name ?? textIn(item.type).replace(/_call$/, ''), given, item.call_id);
}

function readReply(text: string): ReplyFacts {
  const response = parseReply(text);
  const tools = itemsOf(response.output).filter(isToolCall).map(toolOf).filter(isRequested);
  const outputBytes = textBytes(itemsOf(response.output).filter(({ type }) => type === 'message'));
  return errorIn(response) ?? { usage: usageOf(response), outputBytes, tools };
}

const ANNOUNCEMENTS = new Set(['response.created', 'response.queued', 'response.in_progress']);
const ENDS = new Set(['response.completed', 'response.incomplete']);

/** Codex shows the message of this event alone. It retries every code but a few, such as `invalid_prompt`. */
function failedResponse(refusal: WireError, sequence_number: number, isFinal: boolean): string {
  const code = isFinal ? 'invalid_prompt' : 'rate_limit_exceeded';
  const error = { ...refusal, code, holdpoint_code: refusal.code };
  const response = { object: 'response', status: 'failed', output: [], error };
  return eventText({ type: 'response.failed', sequence_number, response }, 'response.failed');
}

function events(): EventFormat {
  const calls = new Map<unknown, JsonFields>();
  let usage: UsageReport | undefined;
  let sequence = -1;
  return {
    read(data) {
      const event = parseReply(data);
      const type = textIn(event.type);
      if (typeof event.sequence_number === 'number') sequence = event.sequence_number;
      if (ENDS.has(type) || type === 'response.failed') {
        const response = fieldsOf(event.response);
        usage = usageOf(response);
        // A client may act on the streamed items or on the final list, so whatever is in either is checked.
        const spelling = (item: JsonFields): string => canonicalJson([item.call_id ?? item.id, toolOf(item)]);
        const streamed = new Set([...calls.values()].map(spelling));
        for (const item of itemsOf(response.output).filter(isToolCall))
          if (!streamed.has(spelling(item))) calls.set(item, item);
        return { kind: ENDS.has(type) ? 'last' : 'failure' };
      }
      if (type === 'error' || event.error) return { kind: 'failure' };
      if (ANNOUNCEMENTS.has(type)) return { kind: 'content', announces: true };

      const key = event.output_index;
      const known = calls.get(key);
      if (isToolCall(fieldsOf(event.item))) calls.set(key, fieldsOf(event.item));
      else if (ranAtProvider(fieldsOf(event.item)) && known?.id === fieldsOf(event.item).id)
        calls.delete(key);
      else if (known && type === 'response.function_call_arguments.delta') {
        calls.set(key, { ...known, arguments: textIn(known.arguments) + textIn(event.delta) });
      }
      return { kind: calls.has(key) ? 'tool' : 'content', delta: event.delta };
    },
    usage: () => usage,
    tools: () => [...calls.values()].map(toolOf).filter(isRequested),
    // Codex times a stream by its events and not by comments, and OpenAI's client takes none before the first.
    keepAlive: (hasBegun) => (hasBegun ? eventText({ type: 'keepalive' }, 'keepalive') : undefined),
    errorEvent(refusal, client) {
      const sequence_number = sequence + 1;
      if (client === 'codex') return failedResponse(refusal, sequence_number, !clearsByItself(refusal));
      // The published event is flat, but the API also sends, and its clients look for, a nested error.
      const flat = { type: 'error', code: refusal.code, message: refusal.message, param: null };
      return eventText({ ...flat, sequence_number, ...errorBody(refusal) }, 'error');
    },
  };
}

const NO_BACKGROUND =
  'A background response would run where it cannot be metered. Leave "background" out, or stream.';

export const responses = chatEndpoint({
  path: '/responses',
  counting: {
    path: '/responses/input_tokens',
    fields: ['input', 'instructions', 'tools', 'tool_choice', 'parallel_tool_calls', 'reasoning', 'text'],
    envelope: { object: 'response.input_tokens' },
  },
  conversation: responsesConversation,
  historyKey: 'input',
  limitKeys: ['max_output_tokens'],
  endUser,
  check: ({ background }) => (background ? refuse('invalid_request', NO_BACKGROUND) : undefined),
  bounds: (fields) => ({
    may_make_images: offeredTools(fields).some(({ type }) => type === 'image_generation'),
  }),
  readReply,
  events,
  refusalStream(refusal, { client, status, isFinal, retryAfter }) {
    // Codex gives up on a 429, retries most other statuses, and shows the body of a 400 as raw JSON.
    if (client !== 'codex' || (!isFinal && status !== 429)) return undefined;
    // It reads how long to wait from these words of the message, and not from the header.
    const wait = retryAfter ? ` Please try again in ${retryAfter}s.` : '';
    return failedResponse({ ...refusal, message: refusal.message + wait }, 0, isFinal);
  },
});

/** Shortens a history. The tool calls in its reply are those of the past, and it takes no output limit to lower. */
export const compaction = chatEndpoint({
  path: '/responses/compact',
  conversation: responsesConversation,
  historyKey: 'input',
  limitKeys: [],
  endUser,
  bounds: () => ({ least_output_tokens: Number.MAX_SAFE_INTEGER }),
  readReply: (text) => ({ ...readReply(text), tools: [] }),
  events,
});
