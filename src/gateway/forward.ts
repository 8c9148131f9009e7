import * as z from 'zod';
import { amend } from '../core/amend.js';
import { type CallRequest, DEFAULT_HOLD_SECONDS } from '../core/calls/request.js';
import { idSchema } from '../core/names.js';
import { accept, type Outcome, refuse } from '../core/refusal.js';
import { redeliverReply } from '../engine/calls/replies.js';
import type { Context } from '../engine/context.js';
import { newId } from '../engine/ids.js';
import { checkInput } from '../engine/input.js';
import { Attempt } from './attempt.js';
import type { Exchange, Gateway, GatewayReply, GatewayRequest } from './exchange.js';
import { attemptEach } from './fallbacks.js';
import { replyIdOf } from './redeliver.js';
import { send } from './send.js';
import type { CallBounds, WireCall } from './wire.js';

const TIER_PREFIX = 'tier:';

const namesSchema = z.object({
  plan: idSchema.optional(),
  parent: idSchema.optional(),
  session_id: idSchema.optional(),
});

type Target = Pick<CallRequest, 'tier' | 'model'>;

function targetOf(model: unknown): Outcome<Target> {
  if (typeof model !== 'string' || model === '' || model.length > 1000) {
    return refuse(
      'invalid_request',
      `The request's "model" must be a model's name, "${TIER_PREFIX}NAME" or "auto".`,
    );
  }
  if (model === 'auto') return accept({});
  return accept(model.startsWith(TIER_PREFIX) ? { tier: model.slice(TIER_PREFIX.length) } : { model });
}

function callRequestOf({ caller }: Context, request: GatewayRequest, call: WireCall): Outcome<CallRequest> {
  const { parent, session_id, retry, format } = request;
  const names = checkInput('An x-holdpoint header', namesSchema, request);
  if (!names.ok) return names;
  const target: Outcome<Target> = session_id === undefined ? targetOf(call.model) : accept({});
  if (!target.ok) return target;
  const plan = request.plan ?? (parent === undefined ? caller.plan : undefined);
  const { bounds } = call;
  return accept({
    plan: plan ?? newId('call'),
    alone: plan === undefined,
    parent,
    session_id,
    budget: caller.budget ?? request.budget,
    tier: target.value.tier,
    model: target.value.model,
    kind: bounds.kind,
    needs: amend(bounds.needs ?? {}, { api: format.api }),
    input_tokens: bounds.input_tokens,
    max_output_tokens: bounds.max_output_tokens,
    choices: bounds.choices ?? 1,
    images: bounds.images,
    audio_seconds: bounds.audio_seconds,
    open_ended: bounds.open_ended,
    may_make_images: bounds.may_make_images,
    retry,
    hold_seconds: DEFAULT_HOLD_SECONDS,
  } satisfies CallRequest & Record<keyof CallBounds, unknown>);
}

/** Takes one provider request through admission, to its provider or a fallback, and back. */
export async function forward(
  context: Context,
  gateway: Gateway,
  request: GatewayRequest,
): Promise<Outcome<GatewayReply>> {
  const call = await request.format.read(request.body, request.headers['content-type'], context.limits);
  if (!call.ok) return call;
  const callRequest = callRequestOf(context, request, call.value);
  if (!callRequest.ok) return callRequest;

  const replyId = call.value.bounds.kind === 'chat' ? replyIdOf(context, request) : '';
  const exchange: Exchange = { context, gateway, request, call: call.value, replyId };
  const redelivered = replyId ? await redeliverReply(context, replyId) : undefined;
  return (
    redelivered ??
    (await attemptEach(exchange, callRequest.value, (admitted) => send(new Attempt(exchange, admitted))))
  );
}
