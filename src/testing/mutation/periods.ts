import { periodOf } from '../../core/costs/spend-limit.js';
import { dollars, money } from '../../core/money.js';
import type { Budget } from '../../core/policy.js';
import { type KeyMutator, type Mutant, policyWith, quoted, type WrittenKey } from './mutant.js';

// Every time zone's day begins on a quarter of an hour.
const QUARTER_HOUR = 15 * 60_000;
const FIRST_MOMENT = Date.parse('2026-03-02T09:00:00Z');
const QUARTERS_SEARCHED = 32 * 24 * 4;

const timeStep = (time: number): string =>
  `Given the time is "${new Date(time).toJSON().replace('.000', '')}"`;

/** The change, with a scenario at the first moment at which only one of the two budgets starts afresh. */
function renewedOtherwise(key: WrittenKey, value: string): Mutant[] {
  const name = String(key.at[1]);
  const [budget, other] = [key.base.policy.budgets.get(name), policyWith(key, value)?.budgets.get(name)];
  if (!other || budget?.max_cost === undefined || money(budget.max_cost) === 0n) return [];
  const renews = (one: Budget, time: number): boolean => periodOf(one, time - 1) !== periodOf(one, time);
  const moment = Array.from(
    { length: QUARTERS_SEARCHED },
    (_, index) => FIRST_MOMENT + index * QUARTER_HOUR,
  ).find((time) => renews(budget, time) !== renews(other, time));
  if (moment === undefined) return [];
  const all = `$${dollars(money(budget.max_cost))}`;
  const plan = `Given a plan that may spend ${all}`;
  const draft = [
    `Given the agent's calls are charged to the budget ${quoted(name)}`,
    timeStep(moment - 1000),
    plan,
    `Given the agent has spent ${all}`,
    timeStep(moment),
    plan,
    `When the agent makes a call that could cost ${all}`,
    renews(budget, moment) ? 'Then the call is allowed' : 'Then the call is refused with "budget_exhausted"',
  ];
  return [
    {
      at: key.at,
      value,
      change: `changed from ${String(key.written)} to ${value}`,
      title: `The budget ${quoted(name)} ${renews(budget, moment) ? 'starts afresh on time' : 'does not start afresh early'}`,
      drafts: () => [
        draft,
        ['Given the policy does not know "scripted"', 'Given the task names the model "scripted"', ...draft],
      ],
    },
  ];
}

/** The next shorter period. The shortest has none, so it takes a longer one. */
const OTHER_PERIOD: Readonly<Record<Budget['per'], Budget['per']>> = {
  total: 'month',
  month: 'day',
  day: 'month',
};

export const periodMutants: KeyMutator = (key) =>
  renewedOtherwise(key, OTHER_PERIOD[key.written as Budget['per']]);

export const timeZoneMutants: KeyMutator = (key) =>
  ['UTC', 'Pacific/Auckland'].flatMap((zone) => renewedOtherwise(key, zone)).slice(0, 1);
