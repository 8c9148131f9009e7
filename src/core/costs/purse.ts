import { type Dollars, dollars, type Money, money } from '../money.js';
import { guardrailsOf, type Lineage } from '../plans/plan.js';
import type { Policy } from '../policy.js';
import { type Refused, refuse } from '../refusal.js';
import type { BudgetAccount } from './budget.js';

/** One limit on money that a call must fit: a plan's, an ancestor's or a named budget's. */
export interface Purse {
  readonly kind: 'plan' | 'budget';
  readonly name: string;
  readonly limit: Money;
  readonly spent: Money;
  readonly held: Money;
}

export interface ChargedBudget {
  readonly name: string;
  readonly account: BudgetAccount;
}

export function pursesOf(policy: Policy, lineage: Lineage, budget?: ChargedBudget): Purse[] {
  const purses: Purse[] = [];
  function add(
    kind: Purse['kind'],
    name: string,
    limit: Dollars | undefined,
    spent: Dollars,
    held: Dollars,
  ): void {
    if (limit !== undefined)
      purses.push({ kind, name, limit: money(limit), spent: money(spent), held: money(held) });
  }
  for (const plan of lineage)
    add('plan', plan.id, guardrailsOf(plan, policy).max_cost, plan.counters.spent, plan.held);
  if (budget) {
    const { name, account } = budget;
    add('budget', name, policy.budgets.get(name)?.max_cost, account.spent, account.held);
  }
  return purses;
}

const atLeastZero = (amount: Money): Money => (amount > 0n ? amount : 0n);

export const unspent = ({ limit, spent }: Purse): Money => atLeastZero(limit - spent);
export const free = ({ limit, spent, held }: Purse): Money => atLeastZero(limit - spent - held);

export function tightest(purses: readonly Purse[], room: (purse: Purse) => Money): Purse | undefined {
  return purses.length === 0 ? undefined : purses.reduce((a, b) => (room(b) < room(a) ? b : a));
}

/** Money that is spent will not come back and money that is held may, so they are different refusals. */
export function checkMoney(purses: readonly Purse[], worst: Money): Refused | undefined {
  const barest = tightest(purses, unspent);
  const exhausted = barest !== undefined && worst > unspent(barest);
  const purse = exhausted ? barest : tightest(purses, free);
  if (!purse || worst <= free(purse)) return undefined;

  const { kind, name } = purse;
  const rule = kind === 'plan' ? 'guardrails.max_cost' : `budgets.${name}.max_cost`;
  const [limit, spent, held, worst_case] = [
    dollars(purse.limit),
    dollars(purse.spent),
    dollars(purse.held),
    dollars(worst),
  ];
  const more = {
    rule,
    details: { [kind]: name, limit, spent, held, free: dollars(free(purse)), worst_case },
  };
  const start = `This call could cost $${worst_case}, but the ${kind} "${name}" has`;
  return exhausted
    ? refuse(
        'budget_exhausted',
        `${start} only $${dollars(unspent(purse))} left of its $${limit}. Raise ${rule}, or ask for less.`,
        more,
      )
    : refuse(
        'budget_held',
        `${start} only $${dollars(free(purse))} free while $${held} is held for running calls. Try again when they end.`,
        more,
      );
}
