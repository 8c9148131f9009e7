import type { CallRequest } from '../core/calls/request.js';
import { route } from '../core/routing/route.js';
import { DEFAULT_TIER } from '../core/routing/tier.js';
import type { Context } from '../engine/context.js';
import type { HeaderMap } from './provider.js';

/** For each model that answered with `Retry-After`, the time at which that wait ends. */
export type Cooldowns = Map<string, number>;

const LONGEST_COOLDOWN_MILLISECONDS = 3_600_000;

/** The wait that a provider asks for, in milliseconds. It may be given in those, in seconds or as a date. */
export function retryAfter(headers: HeaderMap, now: number): number | undefined {
  const given = headers['retry-after'] ?? '';
  const wait = [
    Number(headers['retry-after-ms']),
    given ? Number(given) * 1000 : NaN,
    Date.parse(given) - now,
  ].find(Number.isFinite);
  return wait === undefined ? undefined : Math.min(wait, LONGEST_COOLDOWN_MILLISECONDS);
}

/**
 * The attempts to make, in order: the request as it is, then the fallbacks of its tier or model. A fallback in
 * cooldown is left out. A first choice in cooldown goes last, unless it is already admitted.
 */
export function orderAttempts(
  { policy, clock }: Context,
  cooldowns: Cooldowns,
  request: CallRequest,
  isAdmitted: boolean,
): CallRequest[] {
  if (request.session_id !== undefined) return [request];
  const { models, routing } = policy;
  const owner =
    request.model === undefined
      ? routing.tiers.get(request.tier ?? DEFAULT_TIER)
      : models.find(models.resolve(request.model));
  const all = owner?.fallbacks ?? [];
  if (all.length === 0) return [request];
  // The plan's labels are not known here, so the model rules are left to each attempt's admission.
  const { source, chosen_model } = route({ ...policy, model_rules: [] }, request);
  if ((source !== 'policy' && source !== 'explicit') || chosen_model === null) return [request];

  const inCooldown = (model: string): boolean => (cooldowns.get(model) ?? 0) > clock.now();
  const others = [...new Set(all)].filter((model) => model !== chosen_model && !inCooldown(model));
  const fallbacks = others.map((fallback) => ({ ...request, fallback }));
  return inCooldown(chosen_model) && !isAdmitted ? [...fallbacks, request] : [request, ...fallbacks];
}
