import * as z from 'zod';
import type { Hold } from '../../core/calls/hold.js';
import { type CallInput, callRequestSchema } from '../../core/calls/request.js';
import { costOf } from '../../core/costs/cost.js';
import { isMapping } from '../../core/json.js';
import { refuseUnknownModel } from '../../core/models/model.js';
import { type Dollars, dollars, dollarsSchema } from '../../core/money.js';
import { accept, type Outcome, type Refused } from '../../core/refusal.js';
import type { Context } from '../context.js';
import { checkId, checkInput } from '../input.js';
import { admit } from './admit.js';
import { costNothing, keepAlive, settleSoon } from './running.js';
import { renewHold } from './lease.js';
import { readUsage } from './read-usage.js';
import { type CallEnd, type Charge, settle } from './settle.js';
import type { Ticket } from './ticket.js';

export const reportSchema = z.strictObject({
  usage: z.unknown().optional(),
  cost: dollarsSchema.optional(),
  failed: z.boolean().optional(),
});

/** What a call used, as its provider reported it, or else its cost in dollars. */
export type CallReport = z.input<typeof reportSchema>;

function readReport(report: CallReport): Outcome<CallEnd> {
  const checked = checkInput('The report', reportSchema, report);
  if (!checked.ok) return checked;
  const { usage, ...rest } = checked.value;
  if (usage === undefined) return accept(rest);
  const read = readUsage(usage);
  return read.ok ? accept({ ...rest, usage: read.value }) : read;
}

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

export async function admitByHand(context: Context, input: CallInput): Promise<Outcome<Ticket>> {
  const request = checkInput('The call', callRequestSchema, input);
  const admitted = request.ok
    ? await admit(context, { ...request.value, budget: context.caller.budget ?? request.value.budget })
    : request;
  return admitted.ok ? accept(admitted.value.ticket) : admitted;
}

export async function settleByHand(
  context: Context,
  id: string,
  report: CallReport,
): Promise<Outcome<Charge | null>> {
  const end = readReport(report);
  return end.ok ? withHold(context, id, null, (hold) => settle(context, hold, end.value)) : end;
}

export function releaseByHand(context: Context, id: string): Promise<Outcome<Charge | null>> {
  return withHold(context, id, null, (hold) => settle(context, hold, { released: true }));
}

export function renewByHand(context: Context, id: string): Promise<Outcome<boolean>> {
  return withHold(context, id, false, (hold) => renewHold(context, hold));
}

export interface RunningCall extends Ticket {
  /** Says what the call used, for a result that has no `usage` of its own. */
  report(report: CallReport): void;
}

export type CallResult<T> =
  ({ readonly ok: true; readonly value: T; readonly model: string } & Charge) | Refused;

/** Admits a call, runs it while its hold is kept alive, and settles it however it ends. */
export async function guardCall<T>(
  context: Context,
  input: CallInput,
  run: (call: RunningCall) => T,
): Promise<CallResult<Awaited<T>>> {
  const request = checkInput('The call', callRequestSchema, input);
  if (!request.ok) return request;
  const admitted = await admit(context, request.value);
  if (!admitted.ok) return admitted;

  const { ticket, hold } = admitted.value;
  let reported: CallEnd | undefined;
  function report(given: CallReport): void {
    const end = readReport(given);
    // The reply is paid for by now, so a report that cannot be read must not lose it.
    reported = end.ok ? end.value : {};
  }
  const stopRenewing = keepAlive(context, hold);
  let value: Awaited<T>;
  try {
    value = await run({ ...ticket, report });
  } catch (error) {
    await settleSoon(context, hold, { ...reported, failed: true, released: !reported && costNothing(error) });
    throw error;
  } finally {
    stopRenewing();
  }
  const usage = readUsage(isMapping(value) ? value.usage : undefined);
  const charge = await settleSoon(context, hold, reported ?? { usage: usage.ok ? usage.value : undefined });
  return { ok: true, value, model: ticket.model, ...charge };
}

export function priceUsage({ policy }: Context, name: string, reported: unknown): Outcome<Dollars> {
  const usage = readUsage(reported);
  if (!usage.ok) return usage;
  const model = policy.models.find(name);
  const cost = model ? costOf(model, usage.value) : refuseUnknownModel(policy.models, name);
  return cost.ok ? accept(dollars(cost.value)) : cost;
}
