import { dollars, type Dollars, money, type Money } from '../money.js';
import { howToRaiseGuardrail } from '../plans/guardrails.js';
import { guardrailsOf, type Lineage } from '../plans/plan.js';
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

/** One limit on money that a call must fit: a plan's, an ancestor's or a named budget's. */
export interface SpendLimit {
  readonly kind: 'plan' | 'budget';
  readonly name: string;
  readonly limit: Money;
  readonly spent: Money;
  readonly held: Money;
}

/** The spend limit that a call did not fit, and what the call could cost. */
export interface Shortfall extends Pick<SpendLimit, 'kind' | 'name'> {
  readonly worst_case: Dollars;
}

export type Quoted<T> =
  { readonly ok: true; readonly value: T } | (Refused & { readonly shortfall?: Shortfall });

export function spendLimitsOf(policy: Policy, lineage: Lineage, account?: BudgetAccount): SpendLimit[] {
  const limited = (
    kind: SpendLimit['kind'],
    name: string,
    limit: Dollars | undefined,
    spent: Dollars,
    held: Dollars,
  ): SpendLimit[] =>
    limit === undefined ? [] : [{ kind, name, limit: money(limit), spent: money(spent), held: money(held) }];
  const plans = lineage.flatMap((plan) =>
    limited('plan', plan.id, guardrailsOf(plan, policy).max_cost, plan.counters.spent, plan.held),
  );
  if (!account) return plans;
  const name = budgetOfAccount(account.id);
  return [
    ...plans,
    ...limited('budget', name, policy.budgets.get(name)?.max_cost, account.spent, account.held),
  ];
}

const atLeastZero = (amount: Money): Money => (amount > 0n ? amount : 0n);

export const unspent = ({ limit, spent }: SpendLimit): Money => atLeastZero(limit - spent);
export const free = ({ limit, spent, held }: SpendLimit): Money => atLeastZero(limit - spent - held);

export function tightest(
  spendLimits: readonly SpendLimit[],
  room: (spendLimit: SpendLimit) => Money,
): SpendLimit | undefined {
  return spendLimits.length === 0 ? undefined : spendLimits.reduce((a, b) => (room(b) < room(a) ? b : a));
}

/** Money that is spent will not come back and money that is held may, so they are different refusals. */
export function checkMoney(spendLimits: readonly SpendLimit[], worst: Money): Quoted<never> | undefined {
  const barest = tightest(spendLimits, unspent);
  const exhausted = barest !== undefined && worst > unspent(barest);
  const spendLimit = exhausted ? barest : tightest(spendLimits, free);
  if (!spendLimit || worst <= free(spendLimit)) return undefined;

  const { kind, name } = spendLimit;
  const rule = kind === 'plan' ? 'guardrails.max_cost' : `budgets.${name}.max_cost`;
  const [limit, spent, held, worst_case] = [
    dollars(spendLimit.limit),
    dollars(spendLimit.spent),
    dollars(spendLimit.held),
    dollars(worst),
  ];
  const more = {
    rule,
    details: { [kind]: name, limit, spent, held, free: dollars(free(spendLimit)), worst_case },
  };
  const start = `This call could cost $${worst_case}, but the ${kind} "${name}" has`;
  const refused = exhausted
    ? refuse(
        'budget_exhausted',
        `${start} only $${dollars(unspent(spendLimit))} left of its $${limit}. ${kind === 'plan' ? howToRaiseGuardrail(name, 'max_cost') : `Raise ${rule}`}, or ask for less.`,
        more,
      )
    : refuse(
        'budget_held',
        `${start} only $${dollars(free(spendLimit))} free while $${held} is held for running calls. Try again when they end.`,
        more,
      );
  return { ...refused, shortfall: { kind, name, worst_case } };
}
