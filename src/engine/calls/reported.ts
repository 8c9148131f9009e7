import { type Action, refuseRole } from '../../core/access/permissions.js';
import type { Ticket } from '../../core/calls/admit.js';
import type { Hold } from '../../core/calls/hold.js';
import { type CallInput, callRequestSchema } from '../../core/calls/request.js';
import type { CallEnd, Charge } from '../../core/costs/charge.js';
import { accept, type Outcome } from '../../core/refusal.js';
import type { Context } from '../context.js';
import { checkId, checkInput } from '../input.js';
import { admitCall } from './admit.js';
import { renewHold } from './lease.js';
import { settleCall } from './settle.js';

// A call that its caller makes and reports on, step by step.

async function withHold<T>(
  context: Context,
  action: Action,
  id: string,
  ifGone: T,
  act: (hold: Hold) => Promise<T>,
): Promise<Outcome<T>> {
  const checked = refuseRole(context.caller, action) ?? checkId('hold', id);
  if (!checked.ok) return checked;
  const hold = await context.store.get('hold', id);
  return accept(hold ? await act(hold) : ifGone);
}

export async function admitReportedCall(context: Context, input: CallInput): Promise<Outcome<Ticket>> {
  const request =
    refuseRole(context.caller, 'call.admit') ?? checkInput('The call', callRequestSchema, input);
  if (!request.ok) return request;
  const admitted = await admitCall(context, {
    ...request.value,
    budget: context.caller.budget ?? request.value.budget,
  });
  return admitted.ok ? accept(admitted.value.ticket) : admitted;
}

export function settleHold(context: Context, id: string, end: CallEnd): Promise<Outcome<Charge | null>> {
  return withHold(context, 'call.settle', id, null, (hold) => settleCall(context, hold, end));
}

export function releaseHold(context: Context, id: string): Promise<Outcome<Charge | null>> {
  return withHold(context, 'call.release', id, null, (hold) => settleCall(context, hold, { released: true }));
}

export function renewHoldById(context: Context, id: string): Promise<Outcome<boolean>> {
  return withHold(context, 'call.renew', id, false, (hold) => renewHold(context, hold));
}
