import * as z from 'zod';
import { waitSecondsSchema } from '../../core/input.js';
import type { ApprovalSettings } from '../../core/policy.js';
import { FACTS, UNTRIED } from '../key-facts.js';
import type { Member } from '../section.js';

export const approvalsSchema = z.strictObject({
  wait_seconds: waitSecondsSchema
    .optional()
    .describe('How long a request stays open for an operator to answer. Default: 0.')
    .register(FACTS, { noun: 'The longest wait for an operator, in seconds,', untried: UNTRIED.waits }),
});

export function readApprovals(member: Member): ApprovalSettings {
  return { wait_seconds: member.section(approvalsSchema).read('wait_seconds') ?? 0 };
}
