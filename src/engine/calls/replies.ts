import type { Hold } from '../../core/calls/hold.js';
import type { Usage } from '../../core/costs/usage.js';
import { accept, type Outcome, type Refused } from '../../core/refusal.js';
import type { RequestedTool, WithheldReply } from '../../core/tools/withheld.js';
import type { Context } from '../context.js';
import { eachRecord } from '../store.js';
import { decideTools, toolCall } from '../tools.js';
import { withhold } from '../withheld.js';
import { type Charge, chargeFor, decideSettlement, holdKeys } from './settle.js';

export type StoredReply = Pick<WithheldReply, 'status' | 'headers' | 'body'>;

/** Settles a call and decides the tool calls of its reply, in one transaction. A reply that must wait is kept. */
export function settleReply(
  context: Context,
  hold: Hold,
  { id, usage, tools }: { id: string; usage?: Usage; tools: readonly RequestedTool[] },
  reply: () => StoredReply,
): Promise<{ charge: Charge; refused?: Refused }> {
  const [plan = ''] = hold.plans;
  const calls = tools.map(toolCall);
  return context.store.transact(holdKeys(hold), (transaction) => {
    const charge = decideSettlement(context, transaction, hold.id, { usage }) ?? chargeFor(hold, { usage });
    const refused = decideTools(context, transaction, { plan }, calls);
    if (refused?.error.code === 'confirmation_required')
      withhold(transaction, { id: `${id}/${hold.id}`, plan, tools, ...reply() }, refused.error);
    return { charge, refused };
  });
}

/** Delivers a withheld reply if its tool calls may now go ahead, with no call and no charge. */
function deliver(
  context: Context,
  { id, plan, tools }: WithheldReply,
): Promise<Outcome<StoredReply> | undefined> {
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
export async function redeliverReply(
  context: Context,
  replyId: string,
): Promise<Outcome<StoredReply> | undefined> {
  const range = { after: `${replyId}/`, before: `${replyId}0` };
  let refused: Outcome<StoredReply> | undefined;
  for await (const reply of eachRecord(context.store, 'withheld', range)) {
    const outcome = await deliver(context, reply);
    if (outcome?.ok) return outcome;
    refused ??= outcome;
  }
  return refused;
}
