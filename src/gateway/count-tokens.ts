// The routes that count a request's input. They cost nothing, and take no step.
import { describeError } from '../core/errors.js';
import { accept, type RefusalCode, refuse } from '../core/refusal.js';
import { previewCall } from '../engine/calls/admit.js';
import type { Context } from '../engine/context.js';
import { BodyShare } from './body-memory.js';
import type { WireCall } from './apis/api.js';
import type { Gateway, GatewayOutcome, GatewayRequest } from './gateway.js';
import { readRequest } from './pipeline.js';
import { TextLength } from './tokens.js';

const LONGEST_REPLY = 65_536;

/** These say that the request itself is wrong. Any other refusal only keeps the prompt from the provider. */
const REFUSED_TOO = new Set<RefusalCode>([
  'capability_blocked',
  'conflict',
  'forbidden',
  'invalid_request',
  'model_forbidden',
  'not_found',
  'rule_error',
  'unknown_model',
  'unknown_tier',
]);

async function estimate({ bounds }: WireCall, { format }: GatewayRequest): Promise<GatewayOutcome> {
  const length = bounds.needs?.length;
  const input_tokens = length instanceof TextLength ? await length.countAside(Infinity) : 0;
  return accept({
    status: 200,
    headers: { 'content-type': 'application/json', 'x-holdpoint-count-estimated': 'true' },
    body: JSON.stringify({
      ...(format.api === 'openai' && { object: 'response.input_tokens' }),
      input_tokens,
    }),
  });
}

export function countTokens(
  context: Context,
  gateway: Gateway,
  request: GatewayRequest,
): Promise<GatewayOutcome> {
  const share = new BodyShare(context.limits);
  return count(context, gateway, request, share).finally(() => share.release());
}

/** Asks the provider only where a call with this prompt would be admitted, since counting shows it the prompt. */
async function count(
  context: Context,
  gateway: Gateway,
  request: GatewayRequest,
  share: BodyShare,
): Promise<GatewayOutcome> {
  const read = await readRequest(context, request, share);
  if (!read.ok) return read;
  const { wire, call } = read.value;
  const admitted = await previewCall(context, call);
  if (!admitted.ok) return REFUSED_TOO.has(admitted.error.code) ? admitted : estimate(wire, request);
  const { ticket } = admitted.value;
  const settings = context.policy.providers.get(ticket.provider ?? '');
  if (!settings?.count_tokens) return estimate(wire, request);

  const { format, headers, signal } = request;
  const outgoing = await wire.outgoing({ ...ticket, max_output_tokens: undefined }, settings);
  try {
    const reply = await gateway.provider.send({ settings, path: format.path, headers, signal, ...outgoing });
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of reply.body) {
      if ((size += chunk.length) > LONGEST_REPLY) throw new RangeError('its reply is too long for a count');
      chunks.push(chunk);
    }
    if (reply.status >= 300 && reply.status < 400) throw new Error('it answered with a redirect');
    return accept({
      status: reply.status,
      headers: reply.headers,
      body: reply.scrub(Buffer.concat(chunks).toString()),
    });
  } catch (error) {
    const message = `The provider "${ticket.provider}" gave no count: ${describeError(error)}`;
    return refuse('provider_unavailable', message, { rule: `providers.${ticket.provider}` });
  }
}
