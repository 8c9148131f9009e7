import * as z from 'zod';
import { dollarsSchema } from '../../core/money.js';
import type { Budget } from '../../core/policy.js';
import type { Member } from '../section.js';

function isTimeZone(timeZone: string): boolean {
  // Newer versions of Node also take an offset, and a policy must mean the same on all of them.
  if (!/^[a-z]/i.test(timeZone)) return false;
  try {
    new Intl.DateTimeFormat('en', { timeZone });
    return true;
  } catch {
    return false;
  }
}

export const budgetSchema = z.strictObject({
  max_cost: dollarsSchema.optional().describe('US dollars that may be spent in each period.'),
  per: z.enum(['day', 'month', 'total']).default('total').describe('When the budget starts afresh.'),
  time_zone: z
    .string()
    .refine(isTimeZone, { error: 'must be a time zone, such as Europe/Berlin or UTC' })
    .default('UTC')
    .describe('The IANA time zone in which days and months begin.'),
});

export function readBudgets(section: Member): Map<string, Budget> {
  const budgets = new Map<string, Budget>();
  for (const [name, member] of section.entries()) {
    member.checkName();
    const budget = member.read(budgetSchema);
    if (budget) budgets.set(name, budget);
  }
  return budgets;
}
