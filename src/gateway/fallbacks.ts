import { amend } from '../core/amend.js';
import type { CallRequest } from '../core/calls/request.js';
import { accept, type Outcome, refuse } from '../core/refusal.js';
import { route } from '../core/routing/route.js';
import { DEFAULT_TIER } from '../core/routing/tier.js';
import { admitCall } from '../engine/calls/admit.js';
import type { AdmittedCall } from '../engine/calls/ticket.js';
import type { Context } from '../engine/context.js';
import type { Gateway, GatewayReply } from './exchange.js';
import type { Sent } from './send.js';
import type { Headers } from './wire.js';

interface Scope {
  readonly context: Context;
  readonly gateway: Pick<Gateway, 'resting'>;
}

const LONGEST_REST_MILLISECONDS = 3_600_000;

/** For how many milliseconds a provider asks to be left alone, given in those, in seconds or as a date. */
export function retryAfter(headers: Headers, now: number): number | undefined {
  const given = headers['retry-after'] ?? '';
  const wait = [
    Number(headers['retry-after-ms']),
    given ? Number(given) * 1000 : NaN,
    Date.parse(given) - now,
  ].find(Number.isFinite);
  return wait === undefined ? undefined : Math.min(wait, LONGEST_REST_MILLISECONDS);
}

/**
 * The attempts to make, in order: the request as it is, then the rest of its tier's fallbacks. A resting
 * fallback is left out, and a resting first choice goes last, unless money is held for it already.
 */
function attemptsFor({ context, gateway }: Scope, request: CallRequest, isAdmitted: boolean): CallRequest[] {
  if (request.model !== undefined || request.session_id !== undefined) return [request];
  const all = context.policy.routing.tiers.get(request.tier ?? DEFAULT_TIER)?.fallbacks ?? [];
  if (all.length === 0) return [request];
  const { source, chosen_model } = route(context.policy, request);
  if (source !== 'policy' || chosen_model === null) return [request];

  const rests = (model: string): boolean => (gateway.resting.get(model) ?? 0) > context.clock.now();
  const others = [...new Set(all)].filter((model) => model !== chosen_model && !rests(model));
  const fallbacks = others.map((fallback) => amend(request, { fallback }));
  return rests(chosen_model) && !isAdmitted ? [...fallbacks, request] : [request, ...fallbacks];
}

/** Admits and sends each attempt until one gets an answer. When none does, the first failure stands. */
export async function attemptEach(
  scope: Scope,
  request: CallRequest,
  send: (admitted: AdmittedCall) => Promise<Sent>,
  first?: AdmittedCall,
): Promise<Outcome<GatewayReply>> {
  const { context, gateway } = scope;
  let firstFailure: Outcome<GatewayReply> | undefined;
  for (const attempt of attemptsFor(scope, request, first !== undefined)) {
    const isFallback = attempt.fallback !== undefined;
    const admitted =
      first && !isFallback
        ? accept(first)
        : await admitCall(context, firstFailure ? amend(attempt, { retry: true }) : attempt);
    if (!admitted.ok && !isFallback) return firstFailure ?? admitted;
    if (!admitted.ok) continue;
    const { outcome, mayFallBack } = await send(admitted.value);
    if (!mayFallBack) return outcome;
    const rest = outcome.ok ? retryAfter(outcome.value.headers, context.clock.now()) : undefined;
    if (rest !== undefined) gateway.resting.set(admitted.value.ticket.model, context.clock.now() + rest);
    firstFailure ??= outcome;
  }
  return firstFailure ?? refuse('provider_unavailable', 'No model could be tried.');
}
