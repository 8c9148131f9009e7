import type { Dollars } from '../money.js';
import type { Budget } from '../policy.js';

/** What one named budget has used in one period. */
export interface BudgetAccount {
  /** The period, a slash and the budget's name, such as `2026-03-29/support`. */
  readonly id: string;
  readonly spent: Dollars;
  readonly held: Dollars;
}

const calendars = new WeakMap<
  Budget,
  { readonly format: Intl.DateTimeFormat; second: number; period: string }
>();

export function periodOf(budget: Budget, now: number): string {
  if (budget.per === 'total') return 'total';
  const options = { timeZone: budget.time_zone, year: 'numeric', month: '2-digit', day: '2-digit' } as const;
  const calendar = calendars.get(budget) ?? {
    format: new Intl.DateTimeFormat('en-US', options),
    second: NaN,
    period: '',
  };
  calendars.set(budget, calendar);
  // Formatting is slow, and no period ends in the middle of a second.
  if (calendar.second !== Math.floor(now / 1000)) {
    const [month, day, year] = calendar.format.format(now).split('/');
    calendar.second = Math.floor(now / 1000);
    calendar.period = budget.per === 'day' ? `${year}-${month}-${day}` : `${year}-${month}`;
  }
  return calendar.period;
}

export function accountId(name: string, budget: Budget, now: number): string {
  return `${periodOf(budget, now)}/${name}`;
}

export function emptyAccount(id: string): BudgetAccount {
  return { id, spent: '0.00', held: '0.00' };
}
