import { accountId, openAllowance } from '../../core/budgets/account.js';
import { type BudgetView, viewBudget } from '../../core/budgets/view.js';
import { accept, type Outcome, refuse } from '../../core/refusal.js';
import type { Context } from '../context.js';
import { eachRecord } from '../store.js';

export type { BudgetView };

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
      yield viewBudget(openAllowance({ name, budget }, now, stored));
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
      yield viewBudget(allowance);
    }
    if (!isUsed) yield viewBudget(openAllowance({ name, budget }, now, undefined));
  }
}

/** In the policy's order. One with `each` has a row for each value that has called in this period, or else one empty row. */
export function listBudgets(context: Context, after?: BudgetPlace): Outcome<AsyncIterable<BudgetView>> {
  return after && !context.policy.budgets.has(after.name)
    ? refuse(
        'invalid_request',
        'The budget at which the last page ended has left the policy. Start the list again.',
      )
    : accept(eachBudget(context, after));
}
