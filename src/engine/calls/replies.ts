import type { Hold } from '../../core/calls/hold.js';
import type { Charge } from '../../core/calls/hold.js';
import type { Usage } from '../../core/costs/cost.js';
import type { Outcome, Refused } from '../../core/refusal.js';
import {
  decideRedelivery,
  decideReply,
  type ReplyCommand,
  type StoredReply,
} from '../../core/tools/replies.js';
import type { RequestedTool } from '../../core/tools/tool-calls.js';
import type { Context } from '../context.js';
import { execute, planKey } from '../execute.js';
import { eachRecord } from '../store.js';
import { toolCall } from '../tools/check.js';
import { holdKeys } from './holds.js';

/** Settles a call and decides the tool calls of its reply, in one transaction. A reply that must wait is kept. */
export function settleReply(
  context: Context,
  hold: Hold,
  { id, usage, tools }: { id: string; usage?: Usage; tools: readonly RequestedTool[] },
  reply: () => StoredReply,
): Promise<{ charge: Charge; refused?: Refused }> {
  const command: ReplyCommand = {
    hold,
    usage,
    calls: tools.map(toolCall),
    toKeep: () => ({ id: `${id}/${hold.id}`, tools, ...reply() }),
  };
  return execute(context, holdKeys(hold), (scope, state) => decideReply(scope, state, command));
}

/** Equal requests that ran side by side may each have a reply waiting. This gives the oldest one that may go. */
export async function redeliverReply(
  context: Context,
  replyId: string,
): Promise<Outcome<StoredReply> | undefined> {
  let refused: Refused | undefined;
  for await (const { id, plan, tools } of eachRecord(context.store, 'withheld', {
    after: `${replyId}/`,
    before: `${replyId}0`,
  })) {
    const calls = tools.map(toolCall);
    const outcome = await execute(context, [{ kind: 'withheld', id }, planKey(plan)], (scope, state) =>
      decideRedelivery(scope, state, id, calls),
    );
    if (outcome?.ok) return outcome;
    refused ??= outcome;
  }
  return refused;
}
