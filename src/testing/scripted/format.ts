import type { ScriptedReply, ScriptedUsage } from './reply.js';

export type RequestFields = Record<string, unknown>;

/** A scripted reply with its defaults filled in, beside the request that it answers. */
export interface FilledReply {
  /** Makes the ids in this reply differ from those in any other. */
  serial: number;
  request: RequestFields;
  model: string;
  text: string;
  tools: { id: string; name: string; arguments: string }[];
  usage: Required<ScriptedUsage> | null;
}

export interface ScriptedEvent {
  event?: string;
  /** Sent as JSON, or as it is when a string. */
  data: object | string;
}

export interface Format {
  whole(answer: FilledReply): object;
  /** Absent where the route does not stream. */
  events?(answer: FilledReply): ScriptedEvent[];
  /** Default: OpenAI's shape. */
  error?: (status: number, message: string) => object;
}

/** Fixed, so that a reply's bytes depend on the script alone. */
export const CREATED = 1_700_000_000;

export function answerTo(request: RequestFields, reply: ScriptedReply, serial: number): FilledReply {
  const { usage = { input: 10, output: 5 }, tools = [] } = reply;
  return {
    serial,
    request,
    model: typeof request.model === 'string' ? request.model : 'scripted',
    text: reply.text ?? (tools.length > 0 ? '' : 'A scripted reply.'),
    tools: tools.map(({ name, arguments: given }, index) => ({
      id: `call_${serial}_${index}`,
      name,
      arguments: typeof given === 'string' ? given : JSON.stringify(given),
    })),
    usage: usage && { ...usage, cached: usage.cached ?? 0 },
  };
}

export function fieldsOf(value: unknown): RequestFields {
  return typeof value === 'object' && value !== null ? (value as RequestFields) : {};
}

/** An index for each of the choices or images that the request's `n` asks for. */
export function copies({ n }: RequestFields): number[] {
  return Array.from({ length: typeof n === 'number' ? n : 1 }, (_, index) => index);
}

/** Cuts text into a few deltas, never inside a character. */
export function deltas(text: string): string[] {
  const characters = [...text];
  const size = Math.ceil(characters.length / 4);
  const pieces: string[] = [];
  for (let at = 0; at < characters.length; at += size) pieces.push(characters.slice(at, at + size).join(''));
  return pieces;
}

/** The first item of each list, then the second of each, and so on. */
export function interleave<T>(lists: T[][]): T[] {
  const rounds = Math.max(0, ...lists.map((list) => list.length));
  return Array.from({ length: rounds }, (_, at) => lists.flatMap((list) => list.slice(at, at + 1))).flat();
}

const CODES: Record<number, string> = { 401: 'invalid_api_key', 429: 'rate_limit_exceeded' };

export function openaiError(status: number, message: string): object {
  const type = status >= 500 ? 'server_error' : 'invalid_request_error';
  return { error: { message, type, param: null, code: CODES[status] ?? null } };
}
