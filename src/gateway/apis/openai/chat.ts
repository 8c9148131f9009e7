import type { UsageReport } from '../../../modules/pricing/cost.js';
import { isMapping } from '../../../core/json.js';
import { accept, refuse } from '../../../core/refusal.js';
import type { RequestedTool } from '../../../core/tools/tool-calls.js';
import { setMembers } from '../../../text/json.js';
import { errorBody } from '../errors.js';
import { estimateWithLimit } from '../common/estimate.js';
import { type EventFormat, eventText, readEvents } from '../../stream-reader.js';
import type { ReplyFacts } from '../api.js';
import { addedLimit, type JsonBody, jsonFormat } from '../common/json-body.js';
import { fieldsOf, itemsOf, type JsonFields, textIn } from '../common/fields.js';
import { errorIn, isRequested, parseReply, requestedTool, usageIn } from '../common/reply.js';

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

function withImages(usage: UsageReport | undefined, images: number): UsageReport | undefined {
  return usage && images > 0 ? { ...usage, images } : usage;
}

const imagesIn = (message: unknown): number => itemsOf(fieldsOf(message).images).length;

export function readChatReply(text: string): ReplyFacts {
  const reply = parseReply(text);
  const messages = itemsOf(reply.choices).map(({ message }) => message);
  const images = messages.reduce((sum: number, message) => sum + imagesIn(message), 0);
  const tools = messages.flatMap(toolPartsOf).map((part) => requestedTool(part.name, part.arguments));
  return (
    errorIn(reply) ?? {
      usage: withImages(usageIn(reply.usage, reply), images),
      tools: tools.filter(isRequested),
    }
  );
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
  let model: unknown;
  let service_tier: unknown;
  let images = 0;
  let done = false;
  let failed = false;
  const isWhole = (): boolean => done || finished.size >= choiceCount;
  return {
    classify(data) {
      if (data.trim() === '[DONE]') {
        done = true;
        return { kind: 'last' };
      }
      const chunk = parseReply(data);
      const choices = itemsOf(chunk.choices);
      // Groq and Moonshot have places of their own for it.
      const reported =
        chunk.usage ?? fieldsOf(chunk.x_groq).usage ?? choices.findLast((each) => each.usage)?.usage;
      model = chunk.model || model;
      service_tier = chunk.service_tier ?? service_tier;
      if (chunk.error) {
        failed = true;
        usage = reported ?? (isWhole() ? usage : undefined);
        return { kind: 'failure' };
      }
      let kind: 'content' | 'tool' = 'content';
      for (const { index = 0, delta, finish_reason } of choices) {
        if (finish_reason) finished.add(index);
        images += imagesIn(delta);
        for (const part of toolPartsOf(delta)) {
          if (part.id === '' && part.name === '' && !part.arguments) continue;
          kind = 'tool';
          assembly.add(index, part);
        }
      }
      // Some servers count as they go, and a count from half way is not the call's usage.
      if (!failed) usage = reported ?? (isWhole() ? usage : undefined);
      if (wantsUsage || !chunk.usage) return { kind, announces: choices.length === 0 && !reported };
      return choices.length === 0 ? null : { kind, data: setMembers(data, { usage: 'null' }) };
    },
    isWhole,
    facts: () => ({
      usage: isWhole() || failed ? withImages(usageIn(usage, { model, service_tier }), images) : undefined,
      tools: assembly.tools().filter(isRequested),
    }),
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
    outgoing: (ticket, { output_limit_key, stream_usage }) =>
      body.outgoing(ticket, {
        stream_options: stream && stream_usage && !wantsUsage ? withUsage(body) : undefined,
        // A provider that reads only `max_tokens` would run past a limit that the caller gave under the other key.
        ...(output_limit_key === 'max_tokens' && (body.fields.max_tokens ?? null) === null
          ? { max_tokens: ticket.max_output_tokens?.toString() }
          : { [output_limit_key]: addedLimit(ticket, bounds.max_output_tokens) }),
      }),
    readReply: readChatReply,
    readStream: () => readEvents(chatEvents(wantsUsage, Number(body.fields.n) || 1), limits.reply_bytes),
  });
});
