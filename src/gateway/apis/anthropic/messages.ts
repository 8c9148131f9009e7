import { accept } from '../../../core/refusal.js';
import type { RequestedTool } from '../../../core/tools/tool-calls.js';
import { clearsByItself } from '../../clients.js';
import { closingWords } from './closing-words.js';
import { errorBody } from '../errors.js';
import { estimateWithLimit } from '../common/estimate.js';
import { type EventFormat, eventText, readEvents } from '../../stream-reader.js';
import type { ReplyFacts } from '../api.js';
import { addedLimit, jsonFormat } from '../common/json-body.js';
import { fieldsOf, itemsOf, type JsonFields, textIn } from '../common/fields.js';
import { errorIn, parseReply, requestedTool, usageIn } from '../common/reply.js';

// Server tools have other types, and have already run when we see them.
const isToolUse = ({ type }: JsonFields): boolean => type === 'tool_use';

function toolOf({ id, name, input, toolset_name }: JsonFields, streamed = ''): RequestedTool {
  const toolset = textIn(toolset_name);
  return { ...requestedTool(name, streamed || input, id), ...(toolset && { toolset }) };
}

export function readMessage(text: string): ReplyFacts {
  const reply = parseReply(text);
  const { content, usage } = reply;
  return (
    errorIn(reply) ?? {
      usage: usageIn(usage, reply),
      tools: itemsOf(content)
        .filter(isToolUse)
        .map((block) => toolOf(block)),
    }
  );
}

function messageEvents(): EventFormat {
  const calls = new Map<unknown, { readonly block: JsonFields; text: string }>();
  const usage: Record<string, unknown> = {};
  // The first event's output count is provisional.
  let usageIsFinal = false;
  // What the message would say of its bill if it had come whole.
  let message: JsonFields = {};
  const handOvers: JsonFields[] = [];
  // What came before the first tool call, and so has been passed on.
  const sent = { hasStarted: false, blocks: 0 };
  function noteUsage(reported: unknown): void {
    for (const [key, value] of Object.entries(fieldsOf(reported))) usage[key] = value ?? usage[key];
  }
  return {
    classify(data) {
      const event = parseReply(data);
      switch (event.type) {
        case 'ping':
          return { kind: 'keepalive' };
        case 'error':
          return { kind: 'failure' };
        case 'message_stop':
          return { kind: 'last' };
        case 'message_start': {
          message = fieldsOf(event.message);
          const { usage: opening, content, stop_reason } = message;
          // A turn in which the model did not run comes whole in this event.
          usageIsFinal = typeof stop_reason === 'string';
          noteUsage(opening);
          for (const block of itemsOf(content).filter(isToolUse)) calls.set(block, { block, text: '' });
          sent.hasStarted = calls.size === 0;
          return { kind: calls.size > 0 ? 'tool' : 'content' };
        }
        case 'message_delta':
          noteUsage(event.usage);
          message = { ...message, ...fieldsOf(event.delta) };
          usageIsFinal = typeof fieldsOf(event.usage).output_tokens === 'number';
          return { kind: 'content' };
      }
      const block = fieldsOf(event.content_block);
      if (block.type === 'fallback') handOvers.push(block);
      if (isToolUse(block)) calls.set(event.index, { block, text: '' });
      if (event.type === 'content_block_start' && calls.size === 0) sent.blocks += 1;
      const call = calls.get(event.index);
      if (call) call.text += textIn(fieldsOf(event.delta).partial_json);
      return { kind: call ? 'tool' : 'content' };
    },
    facts: () => ({
      usage: usageIsFinal ? usageIn(usage, { ...message, content: handOvers }) : undefined,
      tools: [...calls.values()].map(({ block, text }) => toolOf(block, text)),
    }),
    // After an error event Claude Code sends the request again, and opencode prints the event as JSON.
    errorEvent: (refusal, client) =>
      client && !clearsByItself(refusal)
        ? closingWords(`Holdpoint: ${refusal.message}`, { ...sent, usage })
        : eventText(JSON.stringify(errorBody('anthropic', refusal)), 'error'),
  };
}

export const anthropicMessages = jsonFormat('anthropic', '/messages', (body, limits) => {
  const bounds = estimateWithLimit(body.fields, ['max_tokens']);
  return accept({
    model: body.fields.model,
    bounds: { kind: 'chat', ...bounds },
    outgoing: (ticket) => body.outgoing(ticket, { max_tokens: addedLimit(ticket, bounds.max_output_tokens) }),
    readReply: readMessage,
    readStream: () => readEvents(messageEvents(), limits.reply_bytes),
  });
});
