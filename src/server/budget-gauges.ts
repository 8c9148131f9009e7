import { Gauge, type Registry } from 'prom-client';
import type { BudgetView } from '../core/budgets/view.js';
import type { Context } from '../engine/context.js';
import { listBudgets } from '../engine/spend/budgets.js';
import { StoreUnavailableError } from '../engine/store.js';

/** One budget, with all the values of its `each` taken together. */
interface BudgetUse {
  spent_dollars: number;
  held_dollars: number;
  limit_dollars?: number;
  used_ratio?: number;
}

const HELP: Readonly<Record<keyof BudgetUse, string>> = {
  spent_dollars: 'US dollars spent in the current period, by all values of its "each" together.',
  held_dollars: 'US dollars held for running calls.',
  limit_dollars: 'Its max_cost. With "each", every value has this much.',
  used_ratio: 'The share that is used of its fullest limit. With "each", that of the fullest value.',
};

function sharesUsed({ spent, limit, calls, max_calls, tokens, max_tokens }: BudgetView): number[] {
  const pairs = [
    [spent, limit ?? undefined],
    [calls, max_calls],
    [tokens, max_tokens],
  ];
  return pairs.flatMap(([used, most]) =>
    most === undefined ? [] : Number(most) === 0 ? 1 : Number(used) / Number(most),
  );
}

async function readUse(context: Context): Promise<Map<string, BudgetUse>> {
  const uses = new Map<string, BudgetUse>();
  const budgets = listBudgets(context);
  try {
    for await (const view of budgets.ok ? budgets.value : []) {
      const use = uses.get(view.name) ?? { spent_dollars: 0, held_dollars: 0 };
      use.spent_dollars += Number(view.spent);
      use.held_dollars += Number(view.held);
      if (view.limit !== null) use.limit_dollars = Number(view.limit);
      for (const share of sharesUsed(view)) use.used_ratio = Math.max(use.used_ratio ?? 0, share);
      uses.set(view.name, use);
    }
  } catch (error) {
    // The other metrics matter most while the store is away.
    if (!(error instanceof StoreUnavailableError)) throw error;
    uses.clear();
  }
  return uses;
}

/** They are read from the store at each scrape, so every server gives the same figures. */
export function addBudgetGauges(registry: Registry, context: () => Context): void {
  let reading: Promise<Map<string, BudgetUse>> | undefined;
  for (const figure of Object.keys(HELP) as (keyof BudgetUse)[]) {
    new Gauge({
      name: `holdpoint_budget_${figure}`,
      help: HELP[figure],
      labelNames: ['budget'],
      registers: [registry],
      async collect() {
        const uses = await (reading ??= readUse(context()).finally(() => (reading = undefined)));
        this.reset();
        for (const [budget, { [figure]: value }] of uses)
          if (value !== undefined) this.set({ budget }, value);
      },
    });
  }
}
