import { isMapping } from '../../core/json.js';
import { accept, refuse } from '../../core/refusal.js';
import type { RequestedTool } from '../../core/tools/tool-calls.js';
import { setMembers } from '../../text/json.js';
import { errorBody } from './errors.js';
import { estimateWithLimit } from './estimate.js';
import { type EventFormat, eventText, readEvents } from './event-stream.js';
import type { ReplyFacts } from './format.js';
import { addedLimit, type JsonBody, jsonFormat } from './json-body.js';
import { fieldsOf, itemsOf, type JsonFields, parseReply, requestedTool, textIn, usageIn } from './reply.js';

interface ToolPart {
  readonly index: unknown;
  readonly id: string;
  readonly name: string;
  readonly arguments: unknown;
}

function toolPartsOf(message: unknown): ToolPart[] {
  const { tool_calls, function_call } = fieldsOf(message);
  const calls = [
    ...itemsOf(tool_calls),
    ...(isMapping(function_call) ? [{ index: 'function', function: function_call }] : []),
  ];
  return calls.map((call: JsonFields) => {
    const tool = fieldsOf(call.function ?? call.custom);
    return {
      index: call.index,
      id: textIn(call.id),
      name: textIn(tool.name),
      arguments: tool.arguments ?? tool.input,
    };
  });
}

export function readChatReply(text: string): ReplyFacts {
  const { choices, usage } = parseReply(text);
  const parts = itemsOf(choices).flatMap(({ message }) => toolPartsOf(message));
  return { usage: usageIn(usage), tools: parts.map((part) => requestedTool(part.name, part.arguments)) };
}

/** Joins the parts of parallel tool calls, which arrive interleaved. */
class ToolAssembly {
  readonly #calls: { readonly id: string; readonly names: string[]; text: string }[] = [];
  readonly #latestAt = new Map<string, number>();

  add(choice: unknown, { index, id, name, arguments: given }: ToolPart): void {
    const place = JSON.stringify([choice, index]);
    let call = this.#calls[this.#latestAt.get(place) ?? -1];
    // Some servers give every call the same index, or none, and only a new id tells them apart.
    if (!call || (id !== '' && id !== call.id && name !== '')) {
      call = { id, names: [], text: '' };
      this.#latestAt.set(place, this.#calls.push(call) - 1);
    }
    if (name !== '' && name !== call.names.join('')) call.names.push(name);
    call.text += isMapping(given) ? JSON.stringify(given) : textIn(given);
  }

  /** Clients differ on a name that came in pieces (joined, first or last), so every piece is checked too. */
  tools(): RequestedTool[] {
    return this.#calls.map(({ names, text }) => ({
      ...requestedTool(names.join(''), text),
      ...(names.length > 1 && { aliases: names }),
    }));
  }
}

function chatEvents(wantsUsage: boolean, choiceCount: number): EventFormat {
  const assembly = new ToolAssembly();
  const finished = new Set<unknown>();
  let usage: unknown;
  let done = false;
  const isWhole = (): boolean => done || finished.size >= choiceCount;
  return {
    classify(data) {
      if (data.trim() === '[DONE]') {
        done = true;
        return { kind: 'last' };
      }
      const chunk = parseReply(data);
      if (chunk.error) return { kind: 'failure' };
      const choices = itemsOf(chunk.choices);
      let kind: 'content' | 'tool' = 'content';
      for (const { index = 0, delta, finish_reason } of choices) {
        if (finish_reason) finished.add(index);
        for (const part of toolPartsOf(delta)) {
          kind = 'tool';
          assembly.add(index, part);
        }
      }
      // Some servers count as they go, and a count from half way is not the call's usage.
      usage = chunk.usage ?? (isWhole() ? usage : undefined);
      if (wantsUsage || !chunk.usage) return { kind };
      return choices.length === 0 ? null : { kind, data: setMembers(data, { usage: 'null' }) };
    },
    isWhole,
    facts: () => ({ usage: isWhole() ? usageIn(usage) : undefined, tools: assembly.tools() }),
    errorEvent: (refusal) => eventText(JSON.stringify(errorBody('openai', refusal))),
  };
}

function withUsage(body: JsonBody): string {
  const given = isMapping(body.fields.stream_options) ? body.textOf('stream_options') : undefined;
  return setMembers(given ?? '{}', { include_usage: 'true' });
}

export const openaiChat = jsonFormat('openai', '/chat/completions', (body, limits) => {
  const { model, stream, stream_options } = body.fields;
  if (body.fields.max_tokens === 0 || body.fields.max_completion_tokens === 0) {
    return refuse(
      'invalid_request',
      'An output limit must be at least 1, as some providers read 0 as no limit. Raise it, or leave it out.',
    );
  }
  const bounds = estimateWithLimit(body.fields, ['max_completion_tokens', 'max_tokens']);
  const wantsUsage = fieldsOf(stream_options).include_usage === true;
  return accept({
    model,
    bounds: { kind: 'chat', ...bounds },
    outgoing: (ticket) =>
      body.outgoing(ticket, {
        max_completion_tokens: addedLimit(ticket, bounds.max_output_tokens),
        stream_options: stream && !wantsUsage ? withUsage(body) : undefined,
      }),
    readReply: readChatReply,
    readStream: () => readEvents(chatEvents(wantsUsage, bounds.choices), limits.reply_bytes),
  });
});
