import { Readable } from 'node:stream';
import type { ProviderReply, ProviderRequest } from '../../gateway/provider.js';
import { chat } from './chat.js';
import {
  answerTo,
  fieldsOf,
  type Format,
  openaiError,
  type RequestFields,
  type ScriptedEvent,
} from './format.js';
import { messages } from './messages.js';
import { embeddings, images, tokenCount, transcriptions } from './other-calls.js';
import { parseBody, type ScriptedReply } from './reply.js';
import { responses } from './responses.js';

export const FORMATS = new Map<string, Format>([
  ['/v1/chat/completions', chat],
  ['/v1/responses', responses],
  ['/v1/responses/compact', responses],
  ['/v1/responses/input_tokens', tokenCount],
  ['/v1/messages', messages],
  ['/v1/messages/count_tokens', tokenCount],
  ['/v1/embeddings', embeddings],
  ['/v1/images/generations', images],
  ['/v1/audio/transcriptions', transcriptions],
]);

export interface Rendered {
  status: number;
  contentType: string;
  /** The body, divided at the point that a script calls `middle`. */
  halves: [Buffer, Buffer];
}

const EVENT_STREAM = 'text/event-stream; charset=utf-8';

function halved(status: number, text: string, contentType = 'application/json'): Rendered {
  const bytes = Buffer.from(text);
  const middle = Math.ceil(bytes.length / 2);
  return { status, contentType, halves: [bytes.subarray(0, middle), bytes.subarray(middle)] };
}

function frames(events: ScriptedEvent[]): Buffer {
  const framed = events.map(({ event, data }) => {
    const name = event ? `event: ${event}\n` : '';
    return `${name}data: ${typeof data === 'string' ? data : JSON.stringify(data)}\n\n`;
  });
  return Buffer.from(framed.join(''));
}

export function render(
  format: Format,
  request: RequestFields,
  reply: ScriptedReply,
  serial: number,
): Rendered {
  const { status = 200 } = reply;
  if (status >= 400) {
    const { error = openaiError } = format;
    return halved(status, reply.raw ?? JSON.stringify(error(status, reply.text ?? 'A scripted error.')));
  }
  const streams = request.stream === true || request.stream === 'true';
  if (reply.raw !== undefined) return halved(status, reply.raw, streams ? EVENT_STREAM : undefined);
  const answer = answerTo(request, reply, serial);
  const events = streams ? format.events?.(answer) : undefined;
  if (!events) return halved(status, JSON.stringify(format.whole(answer)));
  const middle = Math.ceil(events.length / 2);
  return {
    status,
    contentType: EVENT_STREAM,
    halves: [frames(events.slice(0, middle)), frames(events.slice(middle))],
  };
}

/** Answers the gateway in this process, with no server between. `choose` gives the reply to a request. */
export async function replyInProcess(
  request: ProviderRequest,
  serial: number,
  choose: (fields: RequestFields, format: Format) => ScriptedReply,
): Promise<ProviderReply> {
  const fields = fieldsOf(await parseBody(Buffer.from(request.body), request.contentType));
  const format = FORMATS.get(`/v1${request.path}`) ?? chat;
  const { status, contentType, halves } = render(format, fields, choose(fields, format), serial);
  return {
    status,
    headers: { 'content-type': contentType },
    body: Readable.from(halves),
    scrub: (text) => text,
  };
}
