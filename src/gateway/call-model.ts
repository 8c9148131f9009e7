import type { AdmittedCall } from '../core/calls/admit.js';
import type { CallRequest } from '../core/calls/request.js';
import type { Refusal } from '../core/refusal.js';
import type { Context } from '../engine/context.js';
import { admitWithFallbacks, retryAfter } from './fallbacks.js';
import { compose } from './apis/common/compose.js';
import type { ModelInput, ModelOutput, ReplyFacts, WireCall } from './apis/api.js';
import type { Gateway, GatewayOutcome } from './gateway.js';
import { send } from './pipeline.js';

interface ModelCall {
  readonly request: CallRequest;
  readonly input: ModelInput;
  readonly signal: AbortSignal;
  /** The admission of the first attempt, when it was made beforehand. */
  readonly admitted?: AdmittedCall;
  /** Output that this rejects is still returned, but its call is settled as failed. */
  readonly accepts?: (output: ModelOutput) => boolean;
}

type ModelResult =
  | ({ readonly kind: 'answer'; readonly model: string } & ModelOutput)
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

function withAcceptance(wire: WireCall, accepts: (reply: string) => boolean): WireCall {
  function readReply(reply: string): ReplyFacts {
    const failed = !accepts(reply);
    try {
      return { ...wire.readReply(reply), tools: [], failed };
    } catch {
      // The reply arrived whole and may be billed, so it is a bad answer and not an outage.
      return { tools: [], failed };
    }
  }
  return { ...wire, readReply };
}

/** Calls a model for a task or a recording, through the pipeline, in whichever API its provider speaks. */
export async function callModel(
  context: Context,
  gateway: Gateway,
  { request, input, signal, admitted, accepts }: ModelCall,
): Promise<ModelResult> {
  let model = '';
  let readOutput = (text: string): ModelOutput => ({ text, truncated: false });
  function sendOne(each: AdmittedCall): Promise<GatewayOutcome> {
    model = each.ticket.model;
    const composed = compose(input, context.policy.models.find(model), context.limits);
    ({ readOutput } = composed);
    const wire = accepts
      ? withAcceptance(composed.wire, (reply) => accepts(readOutput(reply)))
      : composed.wire;
    return send(
      {
        context,
        gateway,
        request: { format: composed.format, headers: {}, signal },
        replyId: '',
        ...each,
      },
      wire,
    );
  }

  const outcome = await admitWithFallbacks(context, gateway.cooldowns, request, sendOne, {
    first: admitted,
    signal,
  });
  if (!outcome.ok) {
    const { code, message } = outcome.error;
    return code === 'provider_unavailable' || code === 'store_unavailable'
      ? { kind: 'outage', code, message }
      : { kind: 'refused', refusal: outcome.error };
  }
  const { status, headers, body } = outcome.value;
  let text = '';
  for await (const part of typeof body === 'string' ? [body] : body) text += part;
  if (status < 400 && !outcome.mayFallBack) return { kind: 'answer', model, ...readOutput(text) };
  const message = `The provider answered ${status}: ${text.slice(0, LONGEST_QUOTE)}`;
  if (!outcome.mayFallBack) return { kind: 'rejection', code: 'provider_error', message, status };
  const after_milliseconds = retryAfter(headers, context.clock.now());
  return { kind: 'outage', code: 'provider_unavailable', message, status, after_milliseconds };
}
