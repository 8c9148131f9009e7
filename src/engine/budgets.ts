import { accountId, emptyAccount } from '../core/costs/budget.js';
import type { ChargedBudget } from '../core/costs/purse.js';
import type { Budget } from '../core/policy.js';
import { accept, type Outcome, type RefusalCode, refuse } from '../core/refusal.js';
import type { RecordKey } from '../core/state.js';
import { suggestion } from '../core/suggest.js';
import type { Context } from './context.js';
import type { Transaction } from './store.js';

export function findBudget({ policy }: Context, name: string, code: RefusalCode): Outcome<Budget> {
  const budget = policy.budgets.get(name);
  if (budget) return accept(budget);
  const message = `The policy has no budget named "${name}".${suggestion(name, policy.budgets.keys())} Add it under budgets.`;
  return refuse(code, message, { rule: 'budgets' });
}

export function budgetKeys({ policy, clock }: Context, name = ''): RecordKey[] {
  const budget = policy.budgets.get(name);
  return budget ? [{ kind: 'account', id: accountId(name, budget, clock.now()) }] : [];
}

/** A budget with its account for the current period. */
export function openBudget(
  context: Context,
  transaction: Transaction,
  name: string | undefined,
  now: number,
): Outcome<ChargedBudget | undefined> {
  if (name === undefined) return accept(undefined);
  const budget = findBudget(context, name, 'forbidden');
  if (!budget.ok) return budget;
  const id = accountId(name, budget.value, now);
  return accept({ name, account: transaction.get('account', id) ?? emptyAccount(id) });
}
