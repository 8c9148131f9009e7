import { EventEmitter } from 'node:events';
import type { Writable } from 'node:stream';
import { type Logger, pino } from 'pino';
import type { DomainEvent } from '../core/events.js';
import { dollars, type Dollars, money } from '../core/money.js';
import type { Refusal } from '../core/refusal.js';
import type { HttpReply } from './replies.js';

const ignore = (): void => undefined;

/** Logs as JSON Lines. A log that cannot be written has nowhere to say so, and must not end the process. */
export function loggerOn(stream: Writable = process.stderr): Logger {
  // pino takes anything that has a `write`.
  if (stream instanceof EventEmitter) stream.off('error', ignore).on('error', ignore);
  const formatters = { level: (level: string) => ({ level }) };
  return pino({ base: null, timestamp: pino.stdTimeFunctions.isoTime, formatters }, stream);
}

/** What a gateway call's log line says, gathered while the call runs. */
export interface CallSummary {
  readonly signal: AbortSignal;
  plan?: string;
  model?: string;
  /** Of all its attempts. */
  cost?: Dollars;
  streamRefusal?: Refusal;
}

export function summarise(call: CallSummary, event: DomainEvent): void {
  // An admission may also expire other calls' holds, and those events are left out.
  if (event.type === 'call' || event.type === 'tool_call') call.plan = event.plan;
  if (event.type === 'call' && event.result === 'allowed') call.model = event.facts.model;
  if (event.type !== 'settlement' && event.type !== 'release') return;
  call.cost = dollars(money(call.cost ?? '0') + money(event.facts.cost));
}

/** The fields of a request's log line that say how it ended. */
export function describeReply(reply: HttpReply, call: CallSummary | null): { status: number; code: string } {
  const { signal, streamRefusal, ...charged } = call ?? {};
  const { code = reply.status < 400 ? 'allowed' : 'provider_error', approval_id } =
    reply.refusal ?? streamRefusal ?? {};
  const fields = { status: reply.status, code, ...charged, approval_id };
  if (!signal?.aborted || (code !== 'allowed' && code !== 'provider_unavailable')) return fields;
  // A stream's status was sent. For any other reply, 499 is the usual mark of a client that left.
  return { ...fields, code: 'hung_up', status: typeof reply.body === 'string' ? 499 : reply.status };
}
