import { appliesByItself, type Budget, BUDGET_LIMITS, BUDGET_PERIODS } from '../../core/budgets/budget.js';
import { type Difference, type Direction, type Judge, SIDES } from './change.js';
import { changed, entry } from './judges.js';

const budgetsIn = ({ at, versions }: Difference): (Budget | undefined)[] =>
  SIDES.map((side) => versions[side].policy.budgets.get(String(at[1])));

/** Even one that applies by itself is not tighter when it is added: a key that named it was refused before. */
export const wholeBudget: Judge = (difference) => {
  const binds = budgetsIn(difference).some(
    (budget) => budget && appliesByItself(budget) && BUDGET_LIMITS.some((key) => budget[key] !== undefined),
  );
  return entry(
    'The budget {1}',
    binds
      ? {
          added: [
            'other',
            'It limits the calls that it applies to. Calls that name it were refused, and now spend from it.',
          ],
          removed: ['looser', 'It no longer limits the calls that it applied to.'],
        }
      : {
          added: ['other', 'Calls that name it were refused, and now spend from it.'],
          removed: ['other', 'Calls that name it are refused.'],
        },
  )(difference);
};

/** A longer period is tighter only if each shorter one lies within it. A week can span two months. */
export const budgetPeriod = changed('The period of the budget {1}', ({ before, after }) => {
  const periods: readonly unknown[] = BUDGET_PERIODS;
  if (before === 'week' && after === 'month') return 'other';
  return periods.indexOf(after) > periods.indexOf(before) ? 'tighter' : 'looser';
});

/** How many calls a condition takes in: none, some or all. */
function reach(budget: Budget | undefined): number {
  const text = budget?.when?.text.trim() ?? String(budget?.each !== undefined);
  return text === 'false' ? 0 : text === 'true' ? 2 : 1;
}

/** Two conditions that each take in some calls are not compared: the new one may leave out a call, so it counts as looser. */
export const budgetCondition = changed('The condition of the budget {1}', (difference): Direction => {
  const [before = 0, after = 0] = budgetsIn(difference).map(reach);
  if (before === after && after !== 1) return 'other';
  return after > before ? 'tighter' : 'looser';
});

/** Any change regroups the calls, or leaves out those that lack a label, so some call may get more than it had. */
export const budgetDivision = changed('What the budget {1} is divided by', 'looser');
