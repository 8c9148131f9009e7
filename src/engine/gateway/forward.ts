import { createHash } from 'node:crypto';
import * as z from 'zod';
import { type CallRequest, DEFAULT_HOLD_SECONDS } from '../../core/calls/request.js';
import { idSchema } from '../../core/names.js';
import { accept, type Outcome, refuse } from '../../core/refusal.js';
import type { Context } from '../context.js';
import { newId } from '../ids.js';
import { checkInput } from '../input.js';
import { eachRecord } from '../store.js';
import { decideTools, toolCall } from '../tools.js';
import { withhold, type WithheldReply } from '../withheld.js';
import { Attempt } from './attempt.js';
import type { Exchange, Gateway, GatewayReply, GatewayRequest } from './exchange.js';
import { attemptEach } from './fallbacks.js';
import type { WireCall } from './wire.js';

const TIER_PREFIX = 'tier:';

const namesSchema = z.object({
  plan: idSchema.optional(),
  parent: idSchema.optional(),
  session_id: idSchema.optional(),
});

function targetOf(model: unknown): Outcome<Pick<CallRequest, 'tier' | 'model'>> {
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
  const target = session_id === undefined ? targetOf(call.model) : accept({});
  if (!target.ok) return target;
  const plan = request.plan ?? (parent === undefined ? caller.plan : undefined);
  return accept({
    choices: 1,
    ...call.bounds,
    ...target.value,
    needs: { ...call.bounds.needs, api: format.api },
    plan: plan ?? newId('call'),
    alone: plan === undefined,
    parent,
    session_id,
    budget: caller.budget ?? request.budget,
    retry,
    hold_seconds: DEFAULT_HOLD_SECONDS,
  });
}

function replyIdOf(
  { caller }: Context,
  { format, plan = caller.plan, parent, session_id, body }: GatewayRequest,
): string {
  const origin = JSON.stringify([caller.name, format.path, plan ?? [parent], session_id]);
  return createHash('sha256').update(origin).update(body).digest('hex');
}

/** Delivers a withheld reply if its tool calls may now go ahead, with no call and no charge. */
function deliver(
  context: Context,
  { id, plan, tools }: WithheldReply,
): Promise<Outcome<GatewayReply> | undefined> {
  const calls = tools.map(toolCall);
  return context.store.transact(
    [
      { kind: 'withheld', id },
      { kind: 'plan', id: plan },
    ],
    (transaction) => {
      const reply = transaction.get('withheld', id);
      if (!reply || reply.expires_at <= context.clock.now()) return undefined;
      const refused = decideTools(context, transaction, { plan }, calls);
      if (refused) withhold(transaction, reply, refused.error);
      else transaction.remove('withheld', id);
      return refused ?? accept({ status: reply.status, headers: reply.headers, body: reply.body });
    },
  );
}

/** Equal requests that ran side by side may each have a reply waiting. The oldest that may go, goes. */
async function redeliver({ context, replyId }: Exchange): Promise<Outcome<GatewayReply> | undefined> {
  let refused: Outcome<GatewayReply> | undefined;
  for await (const reply of eachRecord(context.store, 'withheld', {
    after: `${replyId}/`,
    before: `${replyId}0`,
  })) {
    const outcome = await deliver(context, reply);
    if (outcome?.ok) return outcome;
    refused ??= outcome;
  }
  return refused;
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
  const redelivered = replyId ? await redeliver(exchange) : undefined;
  return (
    redelivered ?? attemptEach(exchange, callRequest.value, (admitted) => new Attempt(exchange, admitted))
  );
}
