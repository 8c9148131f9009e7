// Answers a provider's asks for a client that did not want them, until the reply is one for the client. Each round is a
// call of its own, and its asks have passed the rules before they come here.
import { createParser } from 'eventsource-parser';
import type { JsonObject } from '../core/json.js';
import { howToRaise } from '../core/limits.js';
import { dollars, money } from '../core/money.js';
import { accept, refuse } from '../core/refusal.js';
import type { Context } from '../engine/context.js';
import type { Endpoint, JoinedReply } from './apis/api.js';
import type { GatewayOutcome, GatewayReply, GatewayRequest } from './gateway.js';
import { decodeHeader } from './headers.js';
import { applyToolRules, namingRemovedTools, type RuledRequest, withBody } from './hosted-tools.js';
import { eventual, keptAlive } from './keep-alive.js';

// No client is there to end a loop, and a policy need not have a limit that would.
const MOST_ROUNDS = 50;

type NextRound = () => Promise<GatewayOutcome>;

const isReply = (outcome: GatewayOutcome): outcome is GatewayOutcome & { value: GatewayReply } =>
  outcome.ok && outcome.value.status < 300 && !outcome.mayFallBack;

/** Tools may have run by now, and a client that sent its request again would run them twice. */
function notToBeRetried(outcome: GatewayOutcome): GatewayOutcome {
  if (!outcome.ok) return { ...outcome, isFinal: true };
  return accept({ ...outcome.value, headers: { ...outcome.value.headers, 'x-should-retry': 'false' } });
}

async function joinWhole(first: GatewayReply, joined: JoinedReply, next: NextRound): Promise<GatewayOutcome> {
  let [reply, headers, cost] = [first, {}, 0n];
  while (typeof reply.body === 'string') {
    cost += money(reply.headers['x-holdpoint-cost'] ?? '0');
    headers = { ...headers, ...reply.headers, 'x-holdpoint-cost': dollars(cost) };
    const rounds = joined.earlier.length;
    const body = joined.whole(reply.body);
    if (joined.earlier.length === rounds) return accept({ status: reply.status, headers, body });
    const outcome = await next();
    if (!isReply(outcome)) return notToBeRetried(outcome);
    reply = outcome.value;
  }
  return accept(reply);
}

async function* joinStreams(
  first: GatewayReply['body'],
  joined: JoinedReply,
  next: () => AsyncIterable<string>,
): AsyncGenerator<string> {
  const ready: string[] = [];
  const parser = createParser({
    onEvent: ({ data }) => ready.push(joined.event(data)),
    onComment: (comment) => ready.push(`: ${comment}\n\n`),
  });
  for (let parts = typeof first === 'string' ? [first] : first; ; parts = next()) {
    const rounds = joined.earlier.length;
    for await (const part of parts) {
      parser.feed(part);
      const text = ready.splice(0).join('');
      if (text) yield text;
    }
    if (joined.earlier.length === rounds) return;
  }
}

function untilEnded(reply: GatewayReply, signal: AbortSignal): GatewayOutcome {
  let end = (): void => undefined;
  const ended = new Promise<void>((resolve) => (end = resolve));
  // The stream never starts if its client leaves before reading.
  if (signal.aborted) end();
  signal.addEventListener('abort', end);
  async function* body(): AsyncGenerator<string> {
    try {
      yield* reply.body;
    } finally {
      end();
    }
  }
  return { ...accept({ ...reply, body: body() }), ended };
}

export async function carryOn(
  context: Context,
  request: GatewayRequest,
  endpoint: Endpoint,
  read: RuledRequest,
  first: GatewayOutcome,
  send: (round: RuledRequest, earlier: readonly JsonObject[]) => Promise<GatewayOutcome>,
): Promise<GatewayOutcome> {
  const { asking } = read.asked ?? {};
  if (!asking?.join || !isReply(first)) return first;
  const { headers, body, earlier = [] } = first.value;
  const joined = asking.join(earlier);
  // The reply knows its plan best: the request may have joined a run, or fetched a reply that was withheld in one.
  const plan = decodeHeader(headers['x-holdpoint-plan'] ?? '');
  const elsewhere = plan !== read.call.plan && { plan, parent: undefined, under: undefined, alone: false };
  const call = { ...read.call, continues: undefined, ...elsewhere };

  const next: NextRound = async () => {
    if (joined.earlier.length > MOST_ROUNDS)
      return refuse(
        'tool_call_limit',
        `The model has called hosted MCP servers ${MOST_ROUNDS} times in a row without answering. Give it a smaller task.`,
      );
    const bytes = asking.after(joined.earlier);
    if (bytes && bytes.length > context.limits.body_bytes)
      return refuse(
        'too_large',
        `The hosted tools' results make the request too large. ${howToRaise('body_bytes')}`,
      );
    const own = await withBody(context, endpoint, { ...read, call }, bytes);
    const round = own.ok ? await applyToolRules(context, endpoint, own.value) : own;
    return round.ok ? namingRemovedTools(round.value, await send(round.value, joined.earlier)) : round;
  };
  if (!headers['content-type']?.includes('event-stream')) return joinWhole(first.value, joined, next);
  const format = read.wire.events();
  const parts = joinStreams(body, joined, () => keptAlive(eventual(next(), format, request), format));
  return untilEnded({ ...first.value, body: parts }, request.signal);
}
