import * as z from 'zod';
import type { HoldSettings } from '../../core/policy.js';
import type { Member } from '../section.js';

export const holdsSchema = z.strictObject({
  wait_seconds: z
    .number()
    .min(0)
    .max(86_400)
    .optional()
    .describe('How long a call waits for running calls to settle, in place of budget_held. Default: 0.'),
});

export function readHolds(member: Member): HoldSettings {
  const holds = member.section(holdsSchema);
  return { wait_seconds: holds.read('wait_seconds') ?? 0 };
}
