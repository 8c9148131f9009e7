import { isMapping } from '../../core/json.js';
import { accept } from '../../core/refusal.js';
import type { ReplyFacts, RequestedTool, WireFormat } from '../../engine/gateway/wire.js';
import { estimateRequest } from '../../engine/prompts/estimate.js';
import { errorBody } from './errors.js';
import { type EventFormat, eventText, readEvents } from './event-stream.js';
import { addedLimit, type Fields, type JsonBody, readJsonBody } from './json-body.js';
import { setMembers } from '../../core/json-text.js';
import { fieldsOf, itemsOf, parseReply, requestedTool, textIn, usageIn } from './reply.js';

interface ToolPart {
  readonly key: unknown;
  readonly name: string;
  readonly arguments: unknown;
}

function toolPartsOf(message: unknown): ToolPart[] {
  const { tool_calls, function_call } = fieldsOf(message);
  const calls = [
    ...itemsOf(tool_calls),
    ...(isMapping(function_call) ? [{ index: 'function', function: function_call }] : []),
  ];
  return calls.map((call: Fields) => {
    const tool = fieldsOf(call.function ?? call.custom);
    return { key: call.index ?? call.id, name: textIn(tool.name), arguments: tool.arguments ?? tool.input };
  });
}

export function readChatReply(text: string): ReplyFacts {
  const { choices, usage } = parseReply(text);
  const parts = itemsOf(choices).flatMap(({ message }) => toolPartsOf(message));
  return { usage: usageIn(usage), tools: parts.map((part) => requestedTool(part.name, part.arguments)) };
}

/** Joins the parts of parallel tool calls, which arrive interleaved. */
class ToolAssembly {
  readonly #calls = new Map<string, { name: string; text: string }>();
  #latest = '';

  add(choice: unknown, { key, name, arguments: given }: ToolPart): void {
    if (key !== undefined) this.#latest = JSON.stringify([choice, key]);
    const call = this.#calls.get(this.#latest) ?? { name: '', text: '' };
    this.#calls.set(this.#latest, call);
    // Some servers repeat the whole name in every part, and some send it in pieces.
    if (name !== call.name) call.name += name;
    call.text += isMapping(given) ? JSON.stringify(given) : textIn(given);
  }

  tools(): RequestedTool[] {
    return [...this.#calls.values()].map(({ name, text }) => requestedTool(name, text));
  }
}

function chatEvents(wantsUsage: boolean, choiceCount: number): EventFormat {
  const assembly = new ToolAssembly();
  const finished = new Set<unknown>();
  let usage: unknown;
  let done = false;
  const isWhole = (): boolean => done || finished.size >= choiceCount;
  return {
    judge(data) {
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

export const openaiChat: WireFormat = {
  api: 'openai',
  path: '/chat/completions',
  read(bytes, _contentType, limits) {
    const read = readJsonBody(bytes, limits);
    if (!read.ok) return read;
    const body = read.value;
    const { model, stream, stream_options } = body.fields;
    const bounds = estimateRequest(body.fields);
    const wantsUsage = fieldsOf(stream_options).include_usage === true;
    return accept({
      model,
      bounds: { ...bounds, kind: 'chat' },
      outgoing: (ticket) =>
        body.outgoing(ticket, {
          max_completion_tokens: addedLimit(ticket, bounds.max_output_tokens),
          stream_options: stream && !wantsUsage ? withUsage(body) : undefined,
        }),
      readReply: readChatReply,
      readStream: () => readEvents(chatEvents(wantsUsage, bounds.choices), limits.reply_bytes),
    });
  },
};
