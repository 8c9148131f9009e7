import type { UsageReport } from '../../../modules/pricing/cost.js';
import { canonicalJson } from '../../../core/json.js';
import { accept, refuse } from '../../../core/refusal.js';
import type { RequestedTool } from '../../../core/tools/tool-calls.js';
import { clearsByItself } from '../../clients.js';
import { errorBody, type WireError } from '../errors.js';
import { estimateWithLimit } from '../common/estimate.js';
import { type EventFormat, eventText, readEvents } from '../../stream-reader.js';
import type { ReplyFacts } from '../api.js';
import { addedLimit, jsonFormat } from '../common/json-body.js';
import { countIn, fieldsOf, itemsOf, type JsonFields, textIn } from '../common/fields.js';
import { offeredTools } from '../common/offered-tools.js';
import { errorIn, isRequested, parseReply, requestedTool, usageIn } from '../common/reply.js';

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
  return errorIn(response) ?? { usage: usageOf(response), tools };
}

const ANNOUNCEMENTS = new Set(['response.created', 'response.queued', 'response.in_progress']);
const ENDS = new Set(['response.completed', 'response.incomplete']);

/** Codex shows the message of this event alone. It retries every code but a few, such as `invalid_prompt`. */
export function failedResponse(
  refusal: WireError,
  sequence_number = 0,
  isFinal = !clearsByItself(refusal),
): string {
  const error = {
    ...refusal,
    code: isFinal ? 'invalid_prompt' : 'rate_limit_exceeded',
    holdpoint_code: refusal.code,
  };
  const response = { object: 'response', status: 'failed', output: [], error };
  return eventText(JSON.stringify({ type: 'response.failed', sequence_number, response }), 'response.failed');
}

function responseEvents(): EventFormat {
  const calls = new Map<unknown, JsonFields>();
  let usage: UsageReport | undefined;
  let sequence = -1;
  return {
    classify(data) {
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
      return { kind: calls.has(key) ? 'tool' : 'content' };
    },
    facts: () => ({ usage, tools: [...calls.values()].map(toolOf).filter(isRequested) }),
    errorEvent(refusal, client) {
      if (client === 'codex') return failedResponse(refusal, sequence + 1);
      // The published event is flat, but the API also sends, and its clients look for, a nested error.
      const flat = {
        type: 'error',
        code: refusal.code,
        message: refusal.message,
        param: null,
        sequence_number: sequence + 1,
      };
      return eventText(JSON.stringify({ ...flat, ...errorBody('openai', refusal) }), 'error');
    },
  };
}

export const openaiResponses = jsonFormat('openai', '/responses', (body, limits) => {
  if (body.fields.background) {
    return refuse(
      'invalid_request',
      'A background response would run where it cannot be metered. Leave "background" out, or stream.',
    );
  }
  const bounds = estimateWithLimit(body.fields, ['max_output_tokens']);
  return accept({
    model: body.fields.model,
    bounds: {
      kind: 'chat',
      may_make_images: offeredTools(body.fields).some(({ type }) => type === 'image_generation'),
      ...bounds,
    },
    outgoing: (ticket) =>
      body.outgoing(ticket, { max_output_tokens: addedLimit(ticket, bounds.max_output_tokens) }),
    readReply,
    readStream: () => readEvents(responseEvents(), limits.reply_bytes),
  });
});

/** Shortens a history. The tool calls in its reply are those of the past, and it takes no output limit to lower. */
export const openaiCompaction = jsonFormat('openai', '/responses/compact', (body, limits) =>
  accept({
    model: body.fields.model,
    bounds: {
      kind: 'chat',
      ...estimateWithLimit(body.fields, []),
      least_output_tokens: Number.MAX_SAFE_INTEGER,
    },
    outgoing: (ticket) => body.outgoing(ticket),
    readReply: (text) => ({ ...readReply(text), tools: [] }),
    readStream: () => readEvents(responseEvents(), limits.reply_bytes),
  }),
);
