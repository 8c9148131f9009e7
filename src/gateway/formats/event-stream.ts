import { createParser } from 'eventsource-parser';
import { howToRaise } from '../../core/limits.js';
import type { Refusal } from '../../core/refusal.js';
import type { ReplyFacts, StreamEvent, StreamReader } from '../wire.js';

export interface Verdict {
  readonly kind: StreamEvent['kind'];
  /** Other data to send in its place. */
  readonly data?: string;
}

/** What one wire format knows of its server-sent events. */
export interface EventFormat {
  /** Notes an event's data and says what it is. Null keeps it from the client. */
  judge(data: string): Verdict | null;
  /** Whether the reply is whole although the stream closed with no last event. */
  isWhole?(): boolean;
  facts(): ReplyFacts;
  errorEvent(refusal: Refusal): string;
}

export function eventText(data: string, event?: string, id?: string): string {
  const head = (event === undefined ? '' : `event: ${event}\n`) + (id === undefined ? '' : `id: ${id}\n`);
  return `${head}data: ${data.replaceAll('\n', '\ndata: ')}\n\n`;
}

export function readEvents(format: EventFormat, largestEvent: number): StreamReader {
  const decoder = new TextDecoder();
  const events: StreamEvent[] = [];
  let fault: Error | undefined;
  const parser = createParser({
    maxBufferSize: largestEvent,
    onEvent({ data, event, id }) {
      if (fault || data === '') return;
      try {
        const verdict = format.judge(data);
        if (verdict) events.push({ kind: verdict.kind, text: eventText(verdict.data ?? data, event, id) });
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
  function feed(text: string): StreamEvent[] {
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
    facts: () => format.facts(),
    errorEvent: (refusal) => format.errorEvent(refusal),
  };
}
