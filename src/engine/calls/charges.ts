import * as z from 'zod';
import { decideCorrection } from '../../core/calls/correct.js';
import type { Charge, ChargeRecord } from '../../core/calls/hold.js';
import { idSchema } from '../../core/input.js';
import { dollarsSchema } from '../../core/money.js';
import { mapOutcome, type Outcome } from '../../core/refusal.js';
import { DAY_TOTALS } from '../../modules/retention/domain/records.js';
import type { RecordKey } from '../../core/state.js';
import type { Context } from '../context.js';
import { execute } from '../execute.js';
import { eachRecord } from '../store.js';

export interface ChargeView extends Charge, Pick<ChargeRecord, 'key' | 'plan' | 'model'> {
  readonly hold_id: string;
  /** When the call was admitted. */
  readonly at: string;
}

function viewOf({ id, at, key, plan, model, cost, estimated }: ChargeRecord): ChargeView {
  return { hold_id: id, at: new Date(at).toISOString(), key, plan, model, cost, estimated };
}

/** The charges that are still estimates, oldest first. */
export async function* estimatedCharges({ store }: Context, after?: string): AsyncGenerator<ChargeView> {
  for await (const charge of eachRecord(store, 'charge', { after, before: DAY_TOTALS }))
    if (charge.estimated) yield viewOf(charge);
}

export const correctionSchema = z.strictObject({
  hold_id: idSchema,
  cost: dollarsSchema,
  reason: z.string().max(1000).regex(/\S/, { error: 'must say why, for the audit trail' }),
});

export type CorrectionInput = z.input<typeof correctionSchema>;

export async function correctCharge(
  context: Context,
  input: z.output<typeof correctionSchema>,
): Promise<Outcome<ChargeView>> {
  const id = input.hold_id;
  const keys: RecordKey[] = [
    { kind: 'hold', id },
    { kind: 'charge', id },
  ];
  const outcome = await execute(context, keys, (scope, state) => decideCorrection(scope, state, input));
  return mapOutcome(outcome, viewOf);
}
