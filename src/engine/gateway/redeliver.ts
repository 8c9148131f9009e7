import { createHash } from 'node:crypto';
import { accept, type Outcome } from '../../core/refusal.js';
import type { Context } from '../context.js';
import { eachRecord } from '../store.js';
import { decideTools, toolCall } from '../tools.js';
import { withhold, type WithheldReply } from '../withheld.js';
import type { Exchange, GatewayReply, GatewayRequest } from './exchange.js';

export function replyIdOf(
  { caller }: Context,
  { format, plan = caller.plan, parent, session_id, body }: GatewayRequest,
): string {
  const origin = JSON.stringify([caller.name, format.path, plan ?? [parent], session_id]);
  return createHash('sha256').update(origin).update(body).digest('hex');
}

/** Delivers a withheld reply if its tool calls may now go ahead, with no call and no charge. */
function deliver(
  context: Context,
  { id, plan, tools }: WithheldReply,
): Promise<Outcome<GatewayReply> | undefined> {
  const calls = tools.map(toolCall);
  return context.store.transact(
    [
      { kind: 'withheld', id },
      { kind: 'plan', id: plan },
    ],
    (transaction) => {
      const reply = transaction.get('withheld', id);
      if (!reply || reply.expires_at <= context.clock.now()) return undefined;
      const refused = decideTools(context, transaction, { plan }, calls);
      if (refused) withhold(transaction, reply, refused.error);
      else transaction.remove('withheld', id);
      return refused ?? accept({ status: reply.status, headers: reply.headers, body: reply.body });
    },
  );
}

/** Equal requests that ran side by side may each have a reply waiting. The oldest that may go, goes. */
export async function redeliver({ context, replyId }: Exchange): Promise<Outcome<GatewayReply> | undefined> {
  const range = { after: `${replyId}/`, before: `${replyId}0` };
  let refused: Outcome<GatewayReply> | undefined;
  for await (const reply of eachRecord(context.store, 'withheld', range)) {
    const outcome = await deliver(context, reply);
    if (outcome?.ok) return outcome;
    refused ??= outcome;
  }
  return refused;
}
