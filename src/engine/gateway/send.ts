import { accept, type Outcome } from '../../core/refusal.js';
import type { Attempt } from './attempt.js';
import type { GatewayReply } from './exchange.js';
import { relay } from './relay.js';
import { NotSentError, type ProviderReply, type StreamReader } from './wire.js';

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

/** Waits for the first byte, since until then the call can still go to a fallback. */
async function begun(reply: ProviderReply): Promise<ProviderReply> {
  const chunks = reply.body[Symbol.asyncIterator]();
  const first = await chunks.next();
  async function* all(): AsyncGenerator<Uint8Array> {
    try {
      for (let next = first; !next.done; next = await chunks.next()) yield next.value;
    } finally {
      await chunks.return?.();
    }
  }
  return { ...reply, body: all() };
}

async function passError(attempt: Attempt, reply: ProviderReply): Promise<Sent> {
  const { status, headers } = reply;
  const body = await textOf(attempt, reply).catch(() => '');
  await attempt.fail({ released: true });
  // A redirect is never followed or passed on: only the policy says where a call and its key may go.
  if (status < 400)
    return { outcome: attempt.unavailable(`it answered with a redirect (${status})`), mayFallBack: true };
  return {
    outcome: accept({ status, headers: { ...headers, ...attempt.headers }, body }),
    mayFallBack: status === 429 || status >= 500,
  };
}

async function passWhole(attempt: Attempt, reply: ProviderReply): Promise<Outcome<GatewayReply>> {
  const whole = { status: reply.status, headers: { ...reply.headers, ...attempt.headers }, body: '' };
  let facts;
  try {
    whole.body = await textOf(attempt, reply);
    facts = attempt.exchange.call.readReply(whole.body);
  } catch (error) {
    await attempt.fail();
    return attempt.unavailable(error, error instanceof SyntaxError);
  }
  const { charge, refused } = await attempt.finish(facts, () => ({
    ...whole,
    headers: { ...whole.headers, 'x-holdpoint-cost': '0.00' },
  }));
  const cost = {
    'x-holdpoint-cost': charge.cost,
    ...(charge.estimated && { 'x-holdpoint-cost-estimated': 'true' }),
  };
  return refused ?? accept({ ...whole, headers: { ...whole.headers, ...cost } });
}

function passStream(attempt: Attempt, reply: ProviderReply, reader: StreamReader): GatewayReply {
  const { signal } = attempt.exchange.request;
  // The client may leave before it has read a byte, and then the relay never runs. Leaving earns no retry.
  const hungUp = (): void => void attempt.fail({ usage: reader.facts().usage, failed: false });
  if (signal.aborted) hungUp();
  else signal.addEventListener('abort', hungUp, { once: true });
  return {
    status: reply.status,
    headers: { ...reply.headers, ...attempt.headers },
    body: relay(attempt, reply, reader),
  };
}

/** Makes one admitted call. */
export async function send(attempt: Attempt): Promise<Sent> {
  const { context, gateway, request, call } = attempt.exchange;
  const { ticket } = attempt.admitted;
  let reply: ProviderReply;
  try {
    const settings = context.policy.providers.get(ticket.provider ?? '');
    const outgoing = await call.outgoing(ticket);
    if (!settings || request.signal.aborted) throw new NotSentError('the call was cancelled');
    reply = await gateway.provider.send({
      ...outgoing,
      settings,
      path: request.format.path,
      headers: request.headers,
      signal: request.signal,
    });
    if (reply.status < 300) reply = await begun(reply);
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
