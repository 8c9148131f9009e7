// One gateway call, in order: read the request, redeliver, admit and fall back, send.
import type { Context } from '../engine/context.js';
import { redeliverReply } from '../engine/tools/check.js';
import type { Endpoint } from './apis/api.js';
import { BodyShare } from './body-memory.js';
import { admitWithFallbacks } from './fallbacks.js';
import type { Gateway, GatewayOutcome, GatewayRequest, Route } from './gateway.js';
import { HistoryCounter } from './input-count.js';
import { openedIfHeld } from './keep-alive.js';
import { type ReadRequest, readRequest } from './request.js';
import { send } from './send.js';

/** Takes one request to its provider, or a fallback, and brings the reply back. */
export async function forward(
  context: Context,
  gateway: Gateway,
  request: GatewayRequest,
  route: Route,
): Promise<GatewayOutcome> {
  const done = gateway.inFlight.begin();
  const share = new BodyShare(context.limits);
  function release(): void {
    share.release();
    done();
  }
  let answering: Promise<GatewayOutcome> | undefined;
  try {
    const read = await readRequest(context, request, route, share);
    if (!read.ok) return read;
    const work = (onWait?: () => void): Promise<GatewayOutcome> =>
      (answering = answer(context, gateway, request, route.endpoint, read.value, onWait));
    return await openedIfHeld(read.value.wire, request, work);
  } finally {
    // A stream may be opened before its answer, which then still needs the body.
    if (answering) answering.then(release, release);
    else release();
  }
}

async function answer(
  context: Context,
  gateway: Gateway,
  request: GatewayRequest,
  endpoint: Endpoint,
  { wire, call, replyId, listener }: ReadRequest,
  onWait?: () => void,
): Promise<GatewayOutcome> {
  const waiting = { signal: request.signal, onWait };
  const redelivered = replyId ? await redeliverReply(context, replyId, waiting) : undefined;
  if (redelivered) return redelivered;
  const counter =
    wire.history && new HistoryCounter(context, gateway, request, wire.history, endpoint.counting);
  const asked = { streams: wire.streams, choices: call.choices, max_output_tokens: call.max_output_tokens };
  return admitWithFallbacks(
    context,
    gateway.cooldowns,
    call,
    (admitted, hasFallback) => {
      const input = counter?.sentTo(admitted.ticket.model);
      const attempted = { context, gateway, request, asked, input, replyId, listener, hasFallback };
      return send({ ...attempted, ...admitted }, endpoint.path, listener?.hearing(wire) ?? wire);
    },
    { signal: request.signal, counter, consent: waiting },
  );
}
