// One gateway call, in order: read the request, redeliver, admit and fall back, send, pass on, settle.
import { createHash } from 'node:crypto';
import * as z from 'zod';
import type { AdmittedCall } from '../core/calls/admit.js';
import { type CallEnd, type Charge, NO_CHARGE } from '../core/calls/hold.js';
import { type CallRequest, DEFAULT_HOLD_SECONDS } from '../core/calls/request.js';
import { describeError } from '../core/errors.js';
import { checkInput, idSchema } from '../core/input.js';
import { howToRaise } from '../core/limits.js';
import type { PlanReference } from '../core/plans/lineage.js';
import { accept, type Outcome, refuse, type Refused } from '../core/refusal.js';
import type { StoredReply } from '../core/tools/replies.js';
import { keepAlive, settleWithRetry } from '../engine/calls/holds.js';
import type { Context } from '../engine/context.js';
import { newId } from '../engine/ids.js';
import { STORE_IS_AWAY, StoreUnavailableError } from '../engine/store.js';
import { awaitReply, redeliverReply, settleReply } from '../engine/tools/check.js';
import { BodyShare, BYTES_PER_VALUE } from './body-memory.js';
import { clientOf } from './clients.js';
import { admitWithFallbacks } from './fallbacks.js';
import type { ReplyFacts, StreamReader, WireCall, WireFormat } from './apis/api.js';
import { encodeHeader, idInHeader, labelsInRequest } from './headers.js';
import { ConversationCounter, rememberInput, type SentInput } from './input-count.js';
import { type Asked, askedIn, unfinishedUsage } from './interrupted.js';
import { keptAlive, openedIfHeld } from './keep-alive.js';
import type { Gateway, GatewayOutcome, GatewayReply, GatewayRequest } from './gateway.js';
import { NotSentError, type ProviderReply } from './provider.js';
import { receive } from './receive.js';
import { unnamedPlan } from './runs.js';
import { readStreamStart } from './stream-start.js';
import { relay, type StreamedCall } from './stream.js';

/** One admitted call to one provider. A stream keeps it to its end, so nothing in it may lead to the body. */
export interface Attempt extends AdmittedCall {
  readonly context: Context;
  readonly gateway: Gateway;
  readonly request: Omit<GatewayRequest, 'body'>;
  readonly asked: Asked;
  readonly input?: SentInput;
  readonly hasFallback?: boolean;
  /** Finds the reply again if it is withheld for approval. */
  readonly replyId: string;
}

/** Takes one request to its provider, or a fallback, and brings the reply back. */
export async function forward(
  context: Context,
  gateway: Gateway,
  request: GatewayRequest,
): Promise<GatewayOutcome> {
  const done = gateway.inFlight.begin();
  const share = new BodyShare(context.limits);
  let answering: Promise<GatewayOutcome> | undefined;
  try {
    const read = await readRequest(context, request, share);
    if (!read.ok) return read;
    return await openedIfHeld(read.value.wire, request, (onWait) => {
      answering = answer(context, gateway, request, read.value, onWait).finally(() => share.release());
      return gateway.inFlight.track(answering);
    });
  } finally {
    // A stream may be opened before its answer, which then still needs the body.
    if (!answering) share.release();
    done();
  }
}

async function answer(
  context: Context,
  gateway: Gateway,
  request: GatewayRequest,
  { wire, call, replyId }: ReadRequest,
  onWait?: () => void,
): Promise<GatewayOutcome> {
  const waiting = { signal: request.signal, onWait };
  const redelivered = replyId ? await redeliverReply(context, replyId, waiting) : undefined;
  if (redelivered) return redelivered;
  const counter = wire.conversation && new ConversationCounter(context, gateway, request, wire.conversation);
  return admitWithFallbacks(
    context,
    gateway.cooldowns,
    call,
    (admitted, hasFallback) => {
      const input = counter?.sentTo(admitted.ticket.model, wire.streams);
      return send({ context, gateway, request, input, replyId, hasFallback, ...admitted }, wire);
    },
    { signal: request.signal, counter, consent: waiting },
  );
}

// Read the request

const TIER_PREFIX = 'tier:';
const idsSchema = z.object({ plan: idSchema, parent: idSchema, session_id: idSchema }).partial();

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

interface ReadRequest extends Pick<Attempt, 'replyId'> {
  readonly wire: WireCall;
  readonly call: CallRequest;
}

export async function readRequest(
  context: Context,
  request: GatewayRequest,
  share: BodyShare,
): Promise<Outcome<ReadRequest>> {
  const { caller, limits, store, policy } = context;
  const { format, headers } = request;
  const plain = await receive(request, share, limits);
  if (!plain.ok) return plain;
  const wire = await format.read(plain.value, headers['content-type'], limits);
  if (!wire.ok) return wire;
  const overloaded = await share.growTo((wire.value.values ?? 0) * BYTES_PER_VALUE);
  if (overloaded) return overloaded;
  const ids = checkInput('An x-holdpoint header', idsSchema, {
    plan: (await idInHeader(store, 'plan', headers['x-holdpoint-plan'])) ?? request.plan,
    parent: (await idInHeader(store, 'plan', headers['x-holdpoint-parent-plan'])) ?? request.parent,
    session_id: (await idInHeader(store, 'session', headers['x-holdpoint-session'])) ?? request.session_id,
  });
  if (!ids.ok) return ids;
  const { session_id } = ids.value;
  const { plan, parent, under }: Partial<PlanReference> =
    ids.value.plan === undefined ? unnamedPlan(context, headers, ids.value) : ids.value;
  const { model, bounds } = wire.value;
  const target = session_id === undefined ? targetOf(model) : accept({});
  if (!target.ok) return target;
  const labels = labelsInRequest(policy, headers['x-holdpoint-labels'], request.labels, wire.value.endUser);
  if (!labels.ok) return labels;
  const call: CallRequest = {
    plan: plan ?? newId('call'),
    alone: plan === undefined,
    parent,
    under,
    session_id,
    labels: labels.value,
    budget: caller.budget ?? request.budget,
    // Clients neither mark their retries reliably nor resend the same bytes. The plan knows if a call has failed.
    retry: true,
    hold_seconds: DEFAULT_HOLD_SECONDS,
    ...target.value,
    ...bounds,
    choices: bounds.choices ?? 1,
    needs: { api: format.api, ...bounds.needs },
  };
  // Only a chat reply has tool calls, and so can be withheld. The same caller, plan and body find it again.
  const origin = JSON.stringify([caller.name, format.path, plan ?? caller.plan ?? [parent], session_id]);
  const replyId =
    call.kind === 'chat' ? createHash('sha256').update(origin).update(plain.value).digest('hex') : '';
  return accept({ wire: wire.value, call, replyId });
}

// Send

export async function send(admitted: Omit<Attempt, 'asked'>, wire: WireCall): Promise<GatewayOutcome> {
  const attempt: Attempt = { asked: askedIn(wire), ...admitted };
  const { context, gateway, request, ticket } = attempt;
  const { format, headers, signal } = request;
  const settlement = new Settlement(attempt);
  let reply: ProviderReply;
  try {
    const settings = context.policy.providers.get(ticket.provider ?? '');
    const outgoing = settings && (await wire.outgoing(ticket, settings));
    if (!outgoing || signal.aborted) throw new NotSentError('the call was cancelled');
    reply = await gateway.provider.send({ settings, path: format.path, headers, signal, ...outgoing });
  } catch (error) {
    // A provider may bill a request that it received and never answered.
    const unfinished = signal.aborted ? unfinishedUsage(attempt) : undefined;
    await settlement.fail({ released: error instanceof NotSentError, unfinished });
    return { ...unavailable(attempt, error), mayFallBack: !signal.aborted };
  }
  if (reply.status >= 300) return passError(attempt, settlement, reply);
  const streams = reply.headers['content-type']?.toLowerCase().startsWith('text/event-stream');
  if (!streams) return passWhole(attempt, settlement, reply, wire);
  const reader = wire.readStream();
  const start = await readStreamStart(reply.body, reader, attempt.hasFallback);
  return start.failed
    ? passLateError(attempt, settlement, reply, reply.scrub(start.text), reader.facts())
    : passStream(attempt, settlement, { ...reply, body: start.body }, wire.readStream());
}

function unavailable({ ticket: { provider, model } }: Attempt, cause: unknown, answered = false): Refused {
  return refuse(
    'provider_unavailable',
    `The provider "${provider}" gave no usable answer for "${model}": ${describeError(cause).replace(/\.$/, '')}. Try again, or check providers.${provider} in the policy.`,
    { rule: `providers.${provider}`, details: { provider, model, answered } },
  );
}

// Pass the reply on

async function passError(
  attempt: Attempt,
  settlement: Settlement,
  reply: ProviderReply,
): Promise<GatewayOutcome> {
  const { status } = reply;
  const body = await readBody(attempt, reply).catch(() => '');
  await settlement.fail({ released: true });
  // A redirect is never followed or passed on: only the policy says where a call and its key may go.
  if (status < 400)
    return { ...unavailable(attempt, `it answered with a redirect (${status})`), mayFallBack: true };
  return {
    ...accept(replyWith(attempt, reply, body)),
    mayFallBack: status === 408 || status === 429 || status >= 500,
  };
}

/** An error that came under a status of success. */
async function passLateError(
  attempt: Attempt,
  settlement: Settlement,
  reply: ProviderReply,
  body: string,
  { usage }: ReplyFacts,
): Promise<GatewayOutcome> {
  await settlement.fail({ usage, released: !usage });
  return { ...accept(replyWith(attempt, reply, body)), mayFallBack: true };
}

async function passWhole(
  attempt: Attempt,
  settlement: Settlement,
  reply: ProviderReply,
  wire: WireCall,
): Promise<GatewayOutcome> {
  let body: string;
  let facts: ReplyFacts;
  try {
    body = await readBody(attempt, reply);
    facts = wire.readReply(body);
  } catch (error) {
    await settlement.fail();
    const unreadable = error instanceof SyntaxError;
    return { ...unavailable(attempt, error, unreadable), unreadable };
  }
  if (facts.errored) return passLateError(attempt, settlement, reply, body, facts);
  const { charge, refused } = await settlement.finish(facts, () =>
    replyWith(attempt, reply, body, NO_CHARGE),
  );
  return refused ?? accept(replyWith(attempt, reply, body, charge));
}

function passStream(
  attempt: Attempt,
  settlement: Settlement,
  reply: ProviderReply,
  reader: StreamReader,
): GatewayOutcome {
  const soFar = (): CallEnd => ({
    usage: reader.facts().usage,
    unfinished: unfinishedUsage(attempt, reader.progress),
  });
  // The relay never runs if the client leaves before reading. A hang-up is not a failure, so it earns no retry.
  settlement.onHangUp(() => void settlement.fail({ ...soFar(), failed: false }));
  const call: StreamedCall = {
    toolRules: attempt.toolRules,
    checkSize: (bytes) => checkSize(attempt, bytes),
    finish: async (text) =>
      (await settlement.finish(reader.facts(), () => replyWith(attempt, reply, reply.scrub(text)))).refused,
    fail() {
      const { usage, errored } = reader.facts();
      return settlement.fail({ ...soFar(), released: errored && !usage });
    },
    unavailable: (cause) => unavailable(attempt, cause),
    client: clientOf(attempt.request.headers),
    onRefused: attempt.request.onStreamRefused,
  };
  const events = relay(call, reply, reader);
  // Only under tool rules is any of it held back.
  const body = attempt.toolRules === 'none' ? events : keptAlive(events, attempt.request.format);
  return accept(replyWith(attempt, reply, body));
}

async function readBody(attempt: Attempt, { body, scrub }: ProviderReply): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body) {
    checkSize(attempt, (size += chunk.length));
    chunks.push(chunk);
  }
  return scrub(Buffer.concat(chunks).toString());
}

function checkSize({ context }: Attempt, bytes: number): void {
  const most = context.limits.reply_bytes;
  if (bytes > most) throw new RangeError(`its reply exceeds ${most} bytes. ${howToRaise('reply_bytes')}`);
}

/** The provider's status and headers, with our own headers added. */
function replyWith<Body>(
  { ticket, hold, asked }: Attempt,
  reply: ProviderReply,
  body: Body,
  charge?: Charge,
): Omit<GatewayReply, 'body'> & { body: Body } {
  const headers: Record<string, string> = {
    'x-holdpoint-model': encodeHeader(ticket.model),
    'x-holdpoint-source': ticket.source,
    'x-holdpoint-plan': encodeHeader(hold.plans[0] ?? ''),
    ...reply.headers,
  };
  if (ticket.max_output_tokens !== asked.max_output_tokens)
    headers['x-holdpoint-max-output-tokens'] = String(ticket.max_output_tokens);
  if (charge) headers['x-holdpoint-cost'] = charge.cost;
  if (charge?.estimated) headers['x-holdpoint-cost-estimated'] = 'true';
  return { status: reply.status, headers, body };
}

// Settle

interface Settled {
  readonly charge: Charge;
  readonly refused?: Refused;
}

/** Keeps an attempt's hold alive, and settles it once, whichever of the provider and the client ends it first. */
class Settlement {
  readonly #attempt: Attempt;
  readonly #cleanUps: (() => void)[];
  #settled: Promise<Settled> | undefined;

  constructor(attempt: Attempt) {
    this.#attempt = attempt;
    this.#cleanUps = [keepAlive(attempt.context, attempt.hold), attempt.gateway.inFlight.begin()];
  }

  /** Calls `listener` if the client has left, or leaves before the settlement. */
  onHangUp(listener: () => void): void {
    const { signal } = this.#attempt.request;
    if (signal.aborted) return listener();
    signal.addEventListener('abort', listener);
    this.#cleanUps.push(() => signal.removeEventListener('abort', listener));
  }

  /** Settles a call that gave no whole reply. */
  async fail(end: CallEnd = {}): Promise<void> {
    const { context, hold } = this.#attempt;
    await this.#once(async () => ({
      charge: await settleWithRetry(context, hold, { failed: true, ...end }),
    }));
  }

  /** Settles a whole reply and decides its tool calls in one transaction. `reply` is stored while they wait. */
  async finish({ usage, tools, failed }: ReplyFacts, reply: () => StoredReply): Promise<Settled> {
    const { context, gateway, request, hold, input, replyId } = this.#attempt;
    if (usage && input) rememberInput(gateway.seenInputs, input, usage);
    const settled = await this.#once(async () => {
      if (tools.length === 0) return { charge: await settleWithRetry(context, hold, { usage, failed }) };
      try {
        return await settleReply(context, hold, { id: replyId, usage, tools }, reply);
      } catch (error) {
        if (!(error instanceof StoreUnavailableError)) throw error;
        // Tool calls that could not be checked do not go through.
        const charge = await settleWithRetry(context, hold, { usage, failed: true });
        return { charge, refused: refuse('store_unavailable', STORE_IS_AWAY) };
      }
    });
    if (!settled) return { charge: NO_CHARGE, refused: unavailable(this.#attempt, 'the call was cancelled') };
    if (!settled.refused) return settled;
    const answered = awaitReply(context, hold, replyId, settled.refused, request.signal);
    return { charge: settled.charge, refused: await gateway.inFlight.track(answered) };
  }

  /** A second caller waits for the first one's settlement, and gets nothing. */
  #once(settle: () => Promise<Settled>): Promise<Settled | undefined> {
    if (this.#settled) return this.#settled.then(() => undefined);
    return (this.#settled = settle().finally(() => this.#cleanUps.forEach((cleanUp) => cleanUp())));
  }
}
