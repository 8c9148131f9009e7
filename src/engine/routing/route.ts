import { type RouteInput, routeRequestSchema } from '../../core/routing/route.js';
import { blockedRoute, route, type RouteDecision } from '../../core/routing/route.js';
import type { Context } from '../context.js';
import { checkInput } from '../../core/input.js';

/** A request that cannot be read is blocked: a misspelt need must not pass for no need. */
export function routeTask({ policy }: Context, input: RouteInput): RouteDecision {
  const request = checkInput('The task', routeRequestSchema, input);
  return request.ok ? route(policy, request.value) : blockedRoute(request.error.message);
}
