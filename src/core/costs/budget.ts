import type { Dollars } from '../money.js';
import type { Budget } from '../policy.js';

/** What one named budget has used in one period. */
export interface BudgetAccount {
  /** The period, a slash and the budget's name, such as `2026-03-29/support`. */
  readonly id: string;
  readonly spent: Dollars;
  readonly held: Dollars;
}

const calendars = new WeakMap<Budget, Intl.DateTimeFormat>();

export function periodOf(budget: Budget, now: number): string {
  if (budget.per === 'total') return 'total';
  const calendar =
    calendars.get(budget) ??
    new Intl.DateTimeFormat('en-US', {
      timeZone: budget.time_zone,
      year: 'numeric',
      month: '2-digit',
      day: '2-digit',
    });
  calendars.set(budget, calendar);
  const [month, day, year] = calendar.format(now).split('/');
  return budget.per === 'day' ? `${year}-${month}-${day}` : `${year}-${month}`;
}

export function accountId(name: string, budget: Budget, now: number): string {
  return `${periodOf(budget, now)}/${name}`;
}

export function emptyAccount(id: string): BudgetAccount {
  return { id, spent: '0.00', held: '0.00' };
}
