import type { OpenAllowance } from '../budgets/account.js';
import { timeText } from '../budgets/period.js';
import { dollars, type Dollars, money, type Money } from '../money.js';
import { howToRaiseGuardrail } from '../plans/guardrails.js';
import { guardrailsOf, type Lineage } from '../plans/plan.js';
import type { Policy } from '../policy.js';
import { type RefusalCode, refuse, type Refused } from '../refusal.js';
import { suggestion } from '../suggest.js';

export function refuseUnknownBudget(
  { budgets }: Policy,
  name: string | undefined,
  code: RefusalCode,
): Refused | undefined {
  if (name === undefined || budgets.has(name)) return undefined;
  const message = `The policy has no budget named "${name}".${suggestion(name, budgets.keys())} Add it under budgets.`;
  return refuse(code, message, { rule: 'budgets' });
}

/** One limit on money that a call must fit: a plan's, an ancestor's or a named budget's. */
export interface SpendLimit {
  readonly kind: 'plan' | 'budget';
  readonly name: string;
  /** The value of the budget's `each`. */
  readonly value?: string;
  readonly renews_at?: number;
  readonly limit: Money;
  readonly spent: Money;
  readonly held: Money;
}

/** The spend limit that a call did not fit, and what the call could cost. */
export interface Shortfall extends Pick<SpendLimit, 'kind' | 'name' | 'value'> {
  readonly worst_case: Dollars;
}

export type Quoted<T> =
  { readonly ok: true; readonly value: T } | (Refused & { readonly shortfall?: Shortfall });

export function spendLimitsOf(
  policy: Policy,
  lineage: Lineage,
  allowances: readonly OpenAllowance[],
): SpendLimit[] {
  const spendLimits: SpendLimit[] = [];
  for (const plan of lineage) {
    const { max_cost } = guardrailsOf(plan, policy);
    if (max_cost === undefined) continue;
    const [limit, spent, held] = [money(max_cost), money(plan.counters.spent), money(plan.held)];
    spendLimits.push({ kind: 'plan', name: plan.id, limit, spent, held });
  }
  for (const { name, value, renews_at, budget, account } of allowances) {
    if (budget.max_cost === undefined) continue;
    const [limit, spent, held] = [money(budget.max_cost), money(account.spent), money(account.held)];
    spendLimits.push({ kind: 'budget', name, value, renews_at, limit, spent, held });
  }
  return spendLimits;
}

export function describeLimit({ kind, name, value }: Omit<Shortfall, 'worst_case'>): string {
  return `${kind} "${name}"${value ? ` for "${value}"` : ''}`;
}

export function describeRenewal(renews_at: number | undefined): string {
  return renews_at === undefined ? '' : ` It renews at ${timeText(renews_at)}.`;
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

  const { kind, name, value, renews_at } = spendLimit;
  const rule = kind === 'plan' ? 'guardrails.max_cost' : `budgets.${name}.max_cost`;
  const [limit, held, worst_case] = [dollars(spendLimit.limit), dollars(spendLimit.held), dollars(worst)];
  const figures = {
    limit,
    spent: dollars(spendLimit.spent),
    held,
    free: dollars(free(spendLimit)),
    worst_case,
  };
  const renewal = renews_at !== undefined && { renews_at: timeText(renews_at) };
  const details = { [kind]: name, ...(value !== undefined && { value }), ...figures, ...renewal };
  const remedy = kind === 'plan' ? howToRaiseGuardrail(name, 'max_cost') : `Raise ${rule}`;
  const rest = exhausted
    ? `$${dollars(unspent(spendLimit))} left of its $${limit}.${describeRenewal(renews_at)} ${remedy}, or ask for less.`
    : `$${figures.free} free while $${held} is held for running calls. Try again when they end.`;
  const message = `This call could cost $${worst_case}, but the ${describeLimit(spendLimit)} has only ${rest}`;
  const refused = refuse(exhausted ? 'budget_exhausted' : 'budget_held', message, { rule, details });
  return { ...refused, shortfall: { kind, name, value, worst_case } };
}
