import { appliesByItself, type Budget, BUDGET_PERIODS } from '../../core/budgets/budget.js';
import type { Direction } from '../../policy/key-facts.js';
import { SIDES } from '../trials/trial.js';
import type { Difference } from './change.js';

const budgetsIn = ({ at, policies }: Difference): (Budget | undefined)[] =>
  SIDES.map((side) => policies[side].budgets.get(String(at[1])));

/** Whether a budget that is added or removed has limits on calls that do not name it. */
export function bindsByItself(difference: Difference): boolean {
  const { at, policies } = difference;
  const hasLimit = SIDES.some((side) => policies[side].limits.some(({ budget }) => budget === at[1]));
  return hasLimit && budgetsIn(difference).some((budget) => budget && appliesByItself(budget));
}

/** A longer period is tighter only if each shorter one lies within it. A week can span two months. */
export function byPeriod({ before, after }: Difference): Direction {
  const periods: readonly unknown[] = BUDGET_PERIODS;
  if (before === 'week' && after === 'month') return 'other';
  return periods.indexOf(after) > periods.indexOf(before) ? 'tighter' : 'looser';
}

/** How many calls a condition takes in: none, some or all. */
function reach(budget: Budget | undefined): number {
  const text = budget?.when?.text ?? String(budget?.each !== undefined);
  return text === 'false' ? 0 : text === 'true' ? 2 : 1;
}

/** Two conditions that each take in some calls are not compared: the new one may leave out a call, so it counts as looser. */
export function byReach(difference: Difference): Direction {
  const [before = 0, after = 0] = budgetsIn(difference).map(reach);
  if (before === after && after !== 1) return 'other';
  return after > before ? 'tighter' : 'looser';
}
