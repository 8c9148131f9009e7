import { accept, type Outcome } from '../core/refusal.js';
import { type Charge, NO_CHARGE } from '../engine/calls/settle.js';
import type { Attempt, WholeReply } from './attempt.js';
import type { GatewayReply } from './exchange.js';
import { relay } from './relay.js';
import { NotSentError, type ProviderReply, type ReplyFacts, type StreamReader } from './wire.js';

export interface Sent {
  readonly outcome: Outcome<GatewayReply>;
  /** The provider was unavailable before its first byte, so another may be tried. */
  readonly mayFallBack?: boolean;
}

async function textOf(attempt: Attempt, { body, scrub }: ProviderReply): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body) {
    attempt.checkSize((size += chunk.length));
    chunks.push(chunk);
  }
  return scrub(Buffer.concat(chunks).toString());
}

async function passError(attempt: Attempt, reply: ProviderReply): Promise<Sent> {
  const { status } = reply;
  const body = await textOf(attempt, reply).catch(() => '');
  await attempt.fail({ released: true });
  // A redirect is never followed or passed on: only the policy says where a call and its key may go.
  if (status < 400)
    return { outcome: attempt.unavailable(`it answered with a redirect (${status})`), mayFallBack: true };
  return {
    outcome: accept({ status, headers: attempt.headersFor(reply), body }),
    mayFallBack: status === 429 || status >= 500,
  };
}

async function passWhole(attempt: Attempt, reply: ProviderReply): Promise<Outcome<GatewayReply>> {
  let body: string;
  let facts: ReplyFacts;
  try {
    body = await textOf(attempt, reply);
    facts = attempt.exchange.call.readReply(body);
  } catch (error) {
    await attempt.fail();
    return attempt.unavailable(error, error instanceof SyntaxError);
  }
  function costing({ cost, estimated }: Charge): WholeReply {
    const headers = attempt.headersFor(reply);
    headers['x-holdpoint-cost'] = cost;
    if (estimated) headers['x-holdpoint-cost-estimated'] = 'true';
    return { status: reply.status, headers, body };
  }
  const { charge, refused } = await attempt.finish(facts, () => costing(NO_CHARGE));
  return refused ?? accept(costing(charge));
}

function passStream(attempt: Attempt, reply: ProviderReply, reader: StreamReader): GatewayReply {
  // The client may leave before it has read a byte, and then the relay never runs. Leaving earns no retry.
  attempt.onHangUp(() => void attempt.fail({ usage: reader.facts().usage, failed: false }));
  return { status: reply.status, headers: attempt.headersFor(reply), body: relay(attempt, reply, reader) };
}

/** Makes one admitted call. */
export async function send(attempt: Attempt): Promise<Sent> {
  const { context, gateway, request, call } = attempt.exchange;
  const { ticket } = attempt.admitted;
  let reply: ProviderReply;
  try {
    const settings = context.policy.providers.get(ticket.provider ?? '');
    const { body, contentType } = await call.outgoing(ticket);
    if (!settings || request.signal.aborted) throw new NotSentError('the call was cancelled');
    reply = await gateway.provider.send({
      body,
      contentType,
      settings,
      path: request.format.path,
      headers: request.headers,
      signal: request.signal,
    });
  } catch (error) {
    // Once it was sent, the provider may bill a call whose answer never came.
    await attempt.fail({ released: error instanceof NotSentError });
    return { outcome: attempt.unavailable(error), mayFallBack: !request.signal.aborted };
  }
  if (reply.status >= 300) return passError(attempt, reply);
  const streams = reply.headers['content-type']?.toLowerCase().startsWith('text/event-stream');
  return {
    outcome: streams
      ? accept(passStream(attempt, reply, call.readStream()))
      : await passWhole(attempt, reply),
  };
}
