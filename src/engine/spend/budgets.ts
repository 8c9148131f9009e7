import { refuseRole } from '../../core/access/permissions.js';
import { accountId, type OpenAllowance, openAllowance } from '../../core/budgets/account.js';
import { timeText } from '../../core/budgets/period.js';
import type { Dollars } from '../../core/money.js';
import { accept, type Outcome, refuse } from '../../core/refusal.js';
import type { Context } from '../context.js';
import { eachRecord } from '../store.js';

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

function viewOf({ name, value, budget, account, renews_at }: OpenAllowance): BudgetView {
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

/** A row of the list, by which a later page finds where to go on. */
export type BudgetPlace = Pick<BudgetView, 'name' | 'value'>;

async function* eachBudget(
  { policy, store, clock }: Context,
  after?: BudgetPlace,
): AsyncGenerator<BudgetView> {
  const now = clock.now();
  const first = after ? [...policy.budgets.keys()].indexOf(after.name) : 0;
  for (const [name, budget] of [...policy.budgets].slice(first)) {
    const passed = name === after?.name ? after.value : undefined;
    if (passed === null) continue;
    if (budget.each === undefined) {
      const stored = await store.get('account', accountId({ name, budget }, now));
      yield viewOf(openAllowance({ name, budget }, now, stored));
      continue;
    }
    // The ids of its accounts go on with a tab, and a line feed is the next character.
    const start = accountId({ name, budget, value: '' }, now);
    const stem = start.slice(0, -1);
    let isUsed = passed !== undefined;
    const range = { after: passed === undefined ? stem : start + passed, before: `${stem}\n` };
    for await (const stored of eachRecord(store, 'account', range)) {
      const allowance = openAllowance({ name, budget, value: stored.id.slice(start.length) }, now, stored);
      if (allowance.account !== stored) continue;
      isUsed = true;
      yield viewOf(allowance);
    }
    if (!isUsed) yield viewOf(openAllowance({ name, budget }, now, undefined));
  }
}

/** In the policy's order. One with `each` has a row for each value that has called in this period, or else one empty row. */
export function listBudgets(context: Context, after?: BudgetPlace): Outcome<AsyncIterable<BudgetView>> {
  const forbidden = refuseRole(context.caller, 'budget.list');
  if (forbidden) return forbidden;
  return after && !context.policy.budgets.has(after.name)
    ? refuse(
        'invalid_request',
        'The budget at which the last page ended has left the policy. Start the list again.',
      )
    : accept(eachBudget(context, after));
}
