import { createHash } from 'node:crypto';
import type { Context } from '../engine/context.js';
import type { GatewayRequest } from './exchange.js';

export function replyIdOf(
  { caller }: Context,
  { format, plan = caller.plan, parent, session_id, body }: GatewayRequest,
): string {
  const origin = JSON.stringify([caller.name, format.path, plan ?? [parent], session_id]);
  return createHash('sha256').update(origin).update(body).digest('hex');
}
