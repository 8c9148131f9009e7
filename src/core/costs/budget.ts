import type { Dollars } from '../money.js';
import type { Budget, Policy } from '../policy.js';
import { type RefusalCode, refuse, type Refused } from '../refusal.js';
import { suggestion } from '../suggest.js';

/** What one named budget has used in one period. */
export interface BudgetAccount {
  /** The period, a slash and the budget's name, such as `2026-03-29/support`. */
  readonly id: string;
  readonly spent: Dollars;
  readonly held: Dollars;
}

// Making a formatter takes longer than the rest of a call's admission.
const calendars = new WeakMap<Budget, Intl.DateTimeFormat>();

export function periodOf(budget: Budget, now: number): string {
  if (budget.per === 'total') return 'total';
  const options = { timeZone: budget.time_zone, year: 'numeric', month: '2-digit', day: '2-digit' } as const;
  const calendar = calendars.get(budget) ?? new Intl.DateTimeFormat('en-US', options);
  calendars.set(budget, calendar);
  const [month, day, year] = calendar.format(now).split('/');
  return budget.per === 'day' ? `${year}-${month}-${day}` : `${year}-${month}`;
}

export function accountId(name: string, budget: Budget, now: number): string {
  return `${periodOf(budget, now)}/${name}`;
}

/** The id of a budget's account for the period around `now`, if the policy has that budget. */
export function accountIdOf({ budgets }: Policy, name: string | undefined, now: number): string | undefined {
  const budget = name === undefined ? undefined : budgets.get(name);
  return budget && accountId(name ?? '', budget, now);
}

export function budgetOfAccount(id: string): string {
  return id.slice(id.indexOf('/') + 1);
}

export function refuseUnknownBudget(
  { budgets }: Policy,
  name: string | undefined,
  code: RefusalCode,
): Refused | undefined {
  if (name === undefined || budgets.has(name)) return undefined;
  const message = `The policy has no budget named "${name}".${suggestion(name, budgets.keys())} Add it under budgets.`;
  return refuse(code, message, { rule: 'budgets' });
}

export function emptyAccount(id: string): BudgetAccount {
  return { id, spent: '0.00', held: '0.00' };
}
