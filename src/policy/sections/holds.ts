import * as z from 'zod';
import { waitSecondsSchema } from '../../core/input.js';
import type { HoldSettings } from '../../core/policy.js';
import type { Member } from '../section.js';

export const holdsSchema = z.strictObject({
  fit_output: z
    .boolean()
    .optional()
    .describe("Lower a caller's output limit to what can be paid, in place of refusing. Default: false."),
  wait_seconds: waitSecondsSchema
    .optional()
    .describe('How long a call waits for running calls to settle, in place of budget_held. Default: 0.'),
});

export function readHolds(member: Member): HoldSettings {
  const holds = member.section(holdsSchema);
  return { fit_output: holds.read('fit_output') ?? false, wait_seconds: holds.read('wait_seconds') ?? 0 };
}
