import { type Action, refuseRole } from '../../core/access/permissions.js';
import { type AdmittedCall, decideCall, type Ticket } from '../../core/calls/admit.js';
import type { CallEnd, Charge, Hold } from '../../core/calls/hold.js';
import { type CallInput, type CallRequest, callRequestSchema } from '../../core/calls/request.js';
import { accountIdOf } from '../../core/costs/spend-limit.js';
import { checkId, checkInput } from '../../core/input.js';
import type { PlanReference } from '../../core/plans/lineage.js';
import { accept, type Outcome } from '../../core/refusal.js';
import { SHORT_REQUEST_TOKENS } from '../../core/routing/capabilities.js';
import { route } from '../../core/routing/route.js';
import type { RecordKey } from '../../core/state.js';
import type { Context } from '../context.js';
import { execute, planKeys } from '../execute.js';
import { newId } from '../ids.js';
import { expireHolds, renewHold, settleCall } from './holds.js';

/** What admitting a call touches, as far as that is known before any record is read. */
export function admissionKeys(
  { policy, clock }: Context,
  call: PlanReference & Pick<CallRequest, 'budget' | 'session_id'>,
  holdId: string,
): RecordKey[] {
  const keys: RecordKey[] = [...planKeys(call), { kind: 'hold', id: holdId, isNew: true }];
  const account = accountIdOf(policy, call.budget, clock.now());
  if (account !== undefined) keys.push({ kind: 'account', id: account });
  if (call.session_id !== undefined) keys.push({ kind: 'session', id: call.session_id });
  return keys;
}

/** Checks every limit and holds the call's worst case, in one transaction. */
export async function admitCall(context: Context, request: CallRequest): Promise<Outcome<AdmittedCall>> {
  // Counting tokens is slow, so any count that routing needs is made, and remembered, before the transaction.
  if ((request.needs?.length?.at_most ?? 0) > SHORT_REQUEST_TOKENS && request.session_id === undefined)
    route(context.policy, request);

  const holdId = newId('hold');
  const attempt = (): Promise<Outcome<AdmittedCall>> =>
    execute(context, admissionKeys(context, request, holdId), (scope, state) =>
      decideCall(scope, state, { request, holdId }),
    );
  const first = await attempt();
  // Money that is held for a dead process will not come back, so the caller must not be told to wait for it.
  return !first.ok && first.error.code === 'budget_held' && (await expireHolds(context)) > 0
    ? attempt()
    : first;
}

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
