import type { CallRequest } from '../../core/calls/request.js';
import { route } from '../../core/routing/route.js';
import type { Exchange } from './exchange.js';
import type { Headers } from './wire.js';

const LONGEST_REST_MILLISECONDS = 3_600_000;

/** Notes for how long a model has asked to be left alone, in seconds, milliseconds or as a date. */
export function noteRetryAfter({ context, gateway }: Exchange, model: string, headers: Headers): void {
  const now = context.clock.now();
  const given = headers['retry-after'] ?? '';
  const waits = [
    Number(headers['retry-after-ms']),
    given ? Number(given) * 1000 : NaN,
    Date.parse(given) - now,
  ];
  const wait = waits.find(Number.isFinite);
  if (wait !== undefined) gateway.resting.set(model, now + Math.min(wait, LONGEST_REST_MILLISECONDS));
}

/**
 * The attempts to make, in order: the request as it is, then the rest of its tier's fallbacks. A resting
 * fallback is left out, and a resting first choice goes last, as the caller alone can wait for it.
 */
export function attemptsFor({ context, gateway }: Exchange, request: CallRequest): CallRequest[] {
  if (request.model !== undefined || request.session_id !== undefined) return [request];
  const { source, tier, chosen_model } = route(context.policy, request);
  const all = context.policy.routing.tiers.get(tier)?.fallbacks ?? [];
  if (source !== 'policy' || chosen_model === null || all.length === 0) return [request];

  const rests = (model: string): boolean => (gateway.resting.get(model) ?? 0) > context.clock.now();
  const others = [...new Set(all)].filter((model) => model !== chosen_model && !rests(model));
  const fallbacks = others.map((fallback) => ({ ...request, fallback }));
  return rests(chosen_model) ? [...fallbacks, request] : [request, ...fallbacks];
}
