import * as z from 'zod';
import { waitSecondsSchema } from '../../core/input.js';
import type { HoldSettings } from '../../core/policy.js';
import { FACTS, UNTRIED } from '../key-facts.js';
import type { Member } from '../section.js';

export const holdsSchema = z.strictObject({
  fit_output: z
    .boolean()
    .optional()
    .describe("Lower a caller's output limit to what can be paid, in place of refusing. Default: false.")
    .register(FACTS, {
      noun: 'Whether an output limit is lowered to what can be paid',
      loosestFirst: [true, false],
      untried: UNTRIED.waits,
    }),
  wait_seconds: waitSecondsSchema
    .optional()
    .describe('How long a call waits for running calls to settle, in place of budget_held. Default: 0.')
    .register(FACTS, { noun: 'The longest wait for held money, in seconds,', untried: UNTRIED.waits }),
});

export function readHolds(member: Member): HoldSettings {
  const holds = member.section(holdsSchema);
  return { fit_output: holds.read('fit_output') ?? false, wait_seconds: holds.read('wait_seconds') ?? 0 };
}
