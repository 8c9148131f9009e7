import type { Hold } from '../../core/calls/hold.js';
import { type CallInput, callRequestSchema } from '../../core/calls/request.js';
import { accept, type Outcome } from '../../core/refusal.js';
import type { Context } from '../context.js';
import { checkId, checkInput } from '../input.js';
import { admitCall } from './admit.js';
import { renewHold } from './lease.js';
import { type CallEnd, type Charge, settleCall } from './settle.js';
import type { Ticket } from './ticket.js';

async function withHold<T>(
  { store }: Context,
  id: string,
  gone: T,
  act: (hold: Hold) => Promise<T>,
): Promise<Outcome<T>> {
  const checked = checkId('hold', id);
  if (!checked.ok) return checked;
  const hold = await store.get('hold', id);
  return accept(hold ? await act(hold) : gone);
}

export async function admitReportedCall(context: Context, input: CallInput): Promise<Outcome<Ticket>> {
  const request = checkInput('The call', callRequestSchema, input);
  const admitted = request.ok
    ? await admitCall(context, { ...request.value, budget: context.caller.budget ?? request.value.budget })
    : request;
  return admitted.ok ? accept(admitted.value.ticket) : admitted;
}

export function settleHold(context: Context, id: string, end: CallEnd): Promise<Outcome<Charge | null>> {
  return withHold(context, id, null, (hold) => settleCall(context, hold, end));
}

export function releaseHold(context: Context, id: string): Promise<Outcome<Charge | null>> {
  return withHold(context, id, null, (hold) => settleCall(context, hold, { released: true }));
}

export function renewHoldById(context: Context, id: string): Promise<Outcome<boolean>> {
  return withHold(context, id, false, (hold) => renewHold(context, hold));
}
