import type { CallRequest } from '../core/calls/request.js';
import type { Refusal } from '../core/refusal.js';
import type { AdmittedCall } from '../engine/calls/ticket.js';
import type { Context } from '../engine/context.js';
import { Attempt } from './attempt.js';
import type { Gatehouse } from './exchange.js';
import { attemptEach, retryAfter } from './fallbacks.js';
import { send, type Sent } from './send.js';
import type { Answer, Composed, Question, WireCall } from './wire.js';

export interface Asking {
  readonly request: CallRequest;
  readonly question: Question;
  readonly signal: AbortSignal;
  /** The admission of the first attempt, when it was made beforehand. */
  readonly admitted?: AdmittedCall;
  /** An answer that this rejects is still given back, and its call is settled as one that failed. */
  readonly accepts?: (answer: Answer) => boolean;
}

export type Answered =
  | ({ readonly kind: 'answer'; readonly model: string } & Answer)
  | { readonly kind: 'refused'; readonly refusal: Refusal }
  /** An `outage` may pass, and a provider's `rejection` of the request will not. */
  | {
      readonly kind: 'outage' | 'rejection';
      readonly code: string;
      readonly message: string;
      readonly status?: number;
      readonly after_milliseconds?: number;
    };

const LONGEST_QUOTE = 500;

function judged({ call, readAnswer }: Composed, accepts: Asking['accepts']): WireCall {
  if (!accepts) return call;
  const readReply: WireCall['readReply'] = (reply) => {
    const failed = !accepts(readAnswer(reply));
    try {
      return { ...call.readReply(reply), tools: [], failed };
    } catch {
      // It came whole and may be billed, so it is a bad answer and not an outage.
      return { tools: [], failed };
    }
  };
  return { ...call, readReply };
}

/** Puts a question of Holdpoint's own to a model, in whichever API its provider speaks, by the gateway's path. */
export async function askModel(
  context: Context,
  { gateway, wires }: Gatehouse,
  { request, question, signal, admitted, accepts }: Asking,
): Promise<Answered> {
  let model = '';
  let readAnswer = (text: string): Answer => ({ text, truncated: false });
  const put = (each: AdmittedCall): Promise<Sent> => {
    model = each.ticket.model;
    const composed = wires.compose(question, context.policy.models.find(model), context.limits);
    readAnswer = composed.readAnswer;
    const sent = { format: composed.format, body: new Uint8Array(), headers: {}, signal };
    const call = judged(composed, accepts);
    return send(new Attempt({ context, gateway, request: sent, call, replyId: '' }, each));
  };

  const outcome = await attemptEach({ context, gateway }, request, put, admitted);
  if (!outcome.ok) {
    const { code, message } = outcome.error;
    return code === 'provider_unavailable' || code === 'store_unavailable'
      ? { kind: 'outage', code, message }
      : { kind: 'refused', refusal: outcome.error };
  }
  const { status, headers, body } = outcome.value;
  let text = '';
  for await (const part of typeof body === 'string' ? [body] : body) text += part;
  if (status < 400) return { kind: 'answer', model, ...readAnswer(text) };
  const message = `The provider answered ${status}: ${text.slice(0, LONGEST_QUOTE)}`;
  const passes = status === 408 || status === 429 || status >= 500;
  return passes
    ? {
        kind: 'outage',
        code: 'provider_unavailable',
        message,
        status,
        after_milliseconds: retryAfter(headers, context.clock.now()),
      }
    : { kind: 'rejection', code: 'provider_error', message, status };
}
