import type { Model } from '../models/model.js';
import type { Policy } from '../policy.js';
import { accept, type Outcome, refuse } from '../refusal.js';
import { route, type RouteDecision, type RouteSource } from '../routing/route.js';
import type { Session } from '../sessions/session.js';
import type { CallRequest } from './request.js';

export interface ModelChoice {
  readonly model: Model;
  readonly source: Exclude<RouteSource, 'capability_blocked'> | 'session';
  /** The tier's own model, where a tier was asked. */
  readonly suggested: string | null;
  /** Whether the policy itself chose this model for the tier, which stands for consent. */
  readonly isTiersOwn: boolean;
}

/** A model that nothing describes can still be called, with every fact about it unknown. */
function modelNamed({ models }: Policy, name: string): Model {
  return models.find(name) ?? { name, id: name, provider: null, price: {} };
}

function refuseBlocked(policy: Policy, request: CallRequest, decision: RouteDecision): Outcome<never> {
  const { routing } = policy;
  const { tier, missing, unknown, reason } = decision;
  const more = { rule: `routing.tiers.${tier}`, details: { tier, missing, unknown } };
  if (request.tier !== undefined && !routing.tiers.has(tier) && !routing.dropped.has(tier)) {
    return refuse('unknown_tier', reason, more);
  }
  const onlyTheWindow = !unknown && missing.length === 1 && missing[0] === 'min_context_tokens';
  const shorterWouldPass =
    onlyTheWindow &&
    route(policy, { ...request, needs: { ...request.needs, length: undefined } }).chosen_model !== null;
  return refuse(shorterWouldPass ? 'context_too_large' : 'capability_blocked', reason, more);
}

export function chooseModel(policy: Policy, request: CallRequest, session?: Session): Outcome<ModelChoice> {
  if (session)
    return accept({
      model: modelNamed(policy, session.model),
      source: 'session',
      suggested: null,
      isTiersOwn: false,
    });
  const decision = route(policy, request);
  const { source, chosen_model, suggested_model } = decision;
  if (source === 'capability_blocked' || chosen_model === null)
    return refuseBlocked(policy, request, decision);
  const namedOutright = source === 'explicit' || source === 'worker_explicit';
  return accept({
    model: modelNamed(policy, chosen_model),
    source,
    suggested: namedOutright ? null : suggested_model,
    isTiersOwn: !namedOutright && chosen_model === suggested_model,
  });
}
