import type { Dollars } from '../money.js';
import type { OpenAllowance } from './account.js';
import { timeText } from './period.js';

/** A budget in its current period. */
export interface BudgetView {
  readonly name: string;
  /** The value of its `each`, if it has one. */
  readonly value: string | null;
  readonly spent: Dollars;
  readonly held: Dollars;
  readonly limit: Dollars | null;
  readonly renews_at: string | null;
  /** Each count is there only with its limit. `tokens` includes those that are held. */
  readonly calls?: number;
  readonly max_calls?: number;
  readonly tokens?: number;
  readonly max_tokens?: number;
}

export function viewBudget({ name, value, budget, account, renews_at }: OpenAllowance): BudgetView {
  const { max_cost, max_calls, max_tokens } = budget;
  const { spent, held, calls = 0, tokens = 0, held_tokens = 0 } = account;
  return {
    name,
    value: value ?? null,
    spent,
    held,
    limit: max_cost ?? null,
    renews_at: renews_at === undefined ? null : timeText(renews_at),
    ...(max_calls !== undefined && { calls, max_calls }),
    ...(max_tokens !== undefined && { tokens: tokens + held_tokens, max_tokens }),
  };
}
