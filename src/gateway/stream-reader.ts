import { createParser } from 'eventsource-parser';
import type { UsageReport } from '../modules/pricing/cost.js';
import { howToRaise } from '../core/limits.js';
import type { Refusal } from '../core/refusal.js';
import type { KnownClient } from './clients.js';
import { errorBody } from './apis/errors.js';
import type { ReplyEvent, ReplyFacts, StreamReader } from './apis/api.js';
import { type JsonFields, textIn } from './apis/common/fields.js';
import { parseReply } from './apis/common/reply.js';
import { ProgressMeter } from './apis/common/progress.js';

/** What one wire format knows of its server-sent events. */
export interface EventFormat {
  /** Takes in one event and gives its kind, with any other `data` to send in its place. Null drops the event. */
  classify(data: string): {
    readonly kind: ReplyEvent['kind'];
    readonly data?: string;
    /** It only announces a reply, and the model may not have started. */
    readonly announces?: boolean;
  } | null;
  /** Whether the reply is whole although the stream closed with no last event. */
  isWhole?(): boolean;
  facts(): ReplyFacts;
  errorEvent(refusal: Refusal, client?: KnownClient): string;
}

export function eventText(data: string, event?: string, id?: string): string {
  const head = (event === undefined ? '' : `event: ${event}\n`) + (id === undefined ? '' : `id: ${id}\n`);
  return `${head}data: ${data.replaceAll('\n', '\ndata: ')}\n\n`;
}

/**
 * Something for a client to hear and ignore. Codex times a stream by its events and not by comments, and
 * OpenAI's client takes no event before the response's first.
 */
export function keepAliveEvent(path: string, hasBegun: boolean): string {
  if (path === '/messages') return eventText('{"type":"ping"}', 'ping');
  return path === '/responses' && hasBegun
    ? eventText('{"type":"keepalive"}', 'keepalive')
    : ': keep-alive\n\n';
}

export function readEvents(format: EventFormat, largestEvent: number): StreamReader {
  const decoder = new TextDecoder();
  const events: ReplyEvent[] = [];
  const progress = new ProgressMeter();
  let fault: Error | undefined;
  let first: ReplyEvent['kind'] | undefined;
  const parser = createParser({
    maxBufferSize: largestEvent,
    onEvent({ data, event, id }) {
      if (fault || data === '') return;
      try {
        const read = format.classify(data);
        if (read && read.kind !== 'keepalive' && !read.announces) first ??= read.kind;
        if (read?.kind === 'content' || read?.kind === 'tool') progress.add(data);
        if (read) events.push({ kind: read.kind, text: eventText(read.data ?? data, event, id) });
      } catch (error) {
        fault = error as Error;
      }
    },
    onComment(comment) {
      if (!fault) events.push({ kind: 'keepalive', text: `: ${comment}\n\n` });
    },
    onError(error) {
      if (error.type === 'max-buffer-size-exceeded')
        fault ??= new RangeError(
          `it sent an event of more than ${largestEvent} bytes. ${howToRaise('reply_bytes')}`,
        );
    },
  });

  // The events before a fault still reach the client; the fault is thrown in place of the next.
  function feed(text: string): ReplyEvent[] {
    if (!fault) parser.feed(text);
    if (fault && events.length === 0) throw fault;
    return events.splice(0);
  }

  return {
    read: (bytes) => feed(decoder.decode(bytes, { stream: true })),
    end() {
      // Some servers close without the blank line after their last event.
      const last = feed(`${decoder.decode()}\n\n`);
      return !fault && format.isWhole?.() ? [...last, { kind: 'last', text: '' }] : last;
    },
    hasBegun: () => first !== undefined,
    facts: () => (first === 'failure' ? { ...format.facts(), errored: true } : format.facts()),
    progress,
    errorEvent: (refusal, client) => format.errorEvent(refusal, client),
  };
}

/** The events of a reply with no tool calls, which is whole after `expected` events of a closing type. */
export function plainEvents(
  closing: RegExp,
  expected: number,
  usageOf: (closed: readonly JsonFields[]) => UsageReport | undefined,
): EventFormat {
  const closed: JsonFields[] = [];
  return {
    classify(data) {
      if (data.trim() === '[DONE]') return { kind: 'last' };
      const { type, error, usage } = parseReply(data, JSON.parse);
      if (error || type === 'error') return { kind: 'failure' };
      if (closing.test(textIn(type))) closed.push({ usage });
      return { kind: closed.length >= expected ? 'last' : 'content' };
    },
    isWhole: () => closed.length > 0,
    facts: () => ({ usage: closed.length >= expected ? usageOf(closed) : undefined, tools: [] }),
    errorEvent: (refusal) =>
      eventText(JSON.stringify({ type: 'error', ...errorBody('openai', refusal) }), 'error'),
  };
}
