import { accountId } from '../core/costs/budget.js';
import type { Budget } from '../core/policy.js';
import { accept, type Outcome, type RefusalCode, refuse } from '../core/refusal.js';
import { suggestion } from '../core/suggest.js';
import type { Context } from './context.js';

export function findBudget({ policy }: Context, name: string, code: RefusalCode): Outcome<Budget> {
  const budget = policy.budgets.get(name);
  if (budget) return accept(budget);
  const message = `The policy has no budget named "${name}".${suggestion(name, policy.budgets.keys())} Add it under budgets.`;
  return refuse(code, message, { rule: 'budgets' });
}

/** The id of the account that a call on this budget is charged to now. */
export function accountFor(context: Context, name: string | undefined): Outcome<string | undefined> {
  if (name === undefined) return accept(undefined);
  const budget = findBudget(context, name, 'forbidden');
  return budget.ok ? accept(accountId(name, budget.value, context.clock.now())) : budget;
}
