import * as z from 'zod';
import { waitSecondsSchema } from '../../core/input.js';
import type { ApprovalSettings } from '../../core/policy.js';
import type { Member } from '../section.js';

export const approvalsSchema = z.strictObject({
  wait_seconds: waitSecondsSchema
    .optional()
    .describe('How long a request stays open for an operator to answer. Default: 0.'),
});

export function readApprovals(member: Member): ApprovalSettings {
  return { wait_seconds: member.section(approvalsSchema).read('wait_seconds') ?? 0 };
}
