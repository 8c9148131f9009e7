import * as z from 'zod';
import type { Ticket } from '../core/calls/admit.js';
import { findBeside } from '../core/calls/further-models.js';
import type { CallEnd, Charge } from '../core/calls/hold.js';
import { type CallInput, callRequestSchema } from '../engine/calls/request.js';
import { billFor } from '../modules/pricing/bill.js';
import { checkInput } from '../core/input.js';
import { refuseUnknownModel } from '../core/models/model.js';
import { dollars, type Dollars, dollarsSchema } from '../core/money.js';
import { accept, type Outcome, type Refused } from '../core/refusal.js';
import { admitCall } from '../engine/calls/admit.js';
import { keepAlive, settleWithRetry } from '../engine/calls/holds.js';
import type { Context } from '../engine/context.js';
import { fieldsOf } from './apis/common/fields.js';
import { readUsage, usageIn } from './apis/common/usage.js';
import { costNothing } from './cost-nothing.js';

export const reportSchema = z.strictObject({
  usage: z.unknown().optional(),
  cost: dollarsSchema.optional(),
  failed: z.boolean().optional(),
});

/** What a call used, as its provider reported it, or else its cost in dollars. */
export type CallReport = z.input<typeof reportSchema>;

export function endOf({ usage, ...rest }: z.output<typeof reportSchema>): Outcome<CallEnd> {
  if (usage === undefined) return accept(rest);
  const read = readUsage(usage);
  return read.ok ? accept({ ...rest, usage: read.value }) : read;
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
  const admitted = await admitCall(context, request.value);
  if (!admitted.ok) return admitted;

  const { ticket, hold } = admitted.value;
  const stopRenewing = keepAlive(context, hold);
  return runAdmittedCall(ticket, run, (end) => {
    stopRenewing();
    return settleWithRetry(context, hold, end);
  });
}

/** Runs a call that was admitted, here or by a server, and hands `settle` how it ended. */
export async function runAdmittedCall<T>(
  ticket: Ticket,
  run: (call: RunningCall) => T,
  settle: (end: CallEnd) => Promise<Charge>,
): Promise<CallResult<Awaited<T>>> {
  let reported: CallEnd | undefined;
  function report(given: CallReport): void {
    const checked = checkInput('The report', reportSchema, given);
    const end = checked.ok ? endOf(checked.value) : checked;
    // The reply is paid for by now, so a report that cannot be read must not lose it.
    reported = end.ok ? end.value : {};
  }
  let value: Awaited<T>;
  try {
    value = await run({ ...ticket, report });
  } catch (error) {
    await settle({ ...reported, failed: true, released: !reported && costNothing(error) });
    throw error;
  }
  const result = fieldsOf(value);
  const charge = await settle(reported ?? { usage: usageIn(result.usage, result) });
  return { ok: true, value, model: ticket.model, ...charge };
}

export function priceUsage({ policy }: Context, name: string, reported: unknown): Outcome<Dollars> {
  const usage = readUsage(reported);
  if (!usage.ok) return usage;
  const model = policy.models.find(name);
  if (!model) return refuseUnknownModel(policy.models, name);
  const further = (usage.value.passes ?? []).flatMap(
    (pass) => findBeside(policy.models, model, pass.model ?? '') ?? [],
  );
  const bill = billFor({ model, further, options: {} }, usage.value);
  return bill.ok ? accept(dollars(bill.value.amount)) : bill;
}
