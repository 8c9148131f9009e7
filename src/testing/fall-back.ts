import type { AdmittedCall, Ticket } from '../core/calls/admit.js';
import { type CallInput, callRequestSchema } from '../core/calls/request.js';
import { type CallEnd, NO_CHARGE } from '../core/calls/hold.js';
import { accept, refuse } from '../core/refusal.js';
import { settleCall } from '../engine/calls/holds.js';
import type { Context } from '../engine/context.js';
import { checkInput } from '../core/input.js';
import { admitWithFallbacks, type GatewayOutcome } from '../gateway/pipeline.js';
import type { CallResult } from '../gateway/self-reported.js';

/** What a call on this ticket uses, or nothing while its model is down. */
export type ScriptedAnswer = (ticket: Ticket) => CallEnd | undefined;

/** A call that tries its tier's fallbacks by the gateway's own code. Only the sending is scripted. */
export async function callWithFallbacks(
  context: Context,
  input: CallInput,
  answer: ScriptedAnswer,
): Promise<CallResult<null>> {
  const request = checkInput('The call', callRequestSchema, input);
  if (!request.ok) return request;
  let last = { model: '', ...NO_CHARGE };
  async function send({ ticket, hold }: AdmittedCall): Promise<GatewayOutcome> {
    const end = answer(ticket);
    last = {
      model: ticket.model,
      ...((await settleCall(context, hold, end ?? { released: true })) ?? NO_CHARGE),
    };
    if (end) return accept({ status: 200, headers: {}, body: '' });
    const message = `"${ticket.model}" is down, and no fallback could take the call.`;
    return { ...refuse('provider_unavailable', message), mayFallBack: true };
  }
  const outcome = await admitWithFallbacks(context, new Map(), request.value, send);
  return outcome.ok ? { ok: true, value: null, ...last } : outcome;
}
