import type { ChargeRecord } from '../core/calls/hold.js';
import { USAGE_FIELDS, type UsageCounts } from '../core/calls/usage.js';
import { labelValue } from '../core/labels.js';
import type { Money } from '../core/money.js';
import { type ChargeQuery, type ChargeTotal, PERIODS } from '../engine/store.js';

/** Adds up charges by the groups that a query asks for. */
export class ChargeTotals {
  readonly #totals = new Map<string, ChargeTotal>();
  readonly #query: ChargeQuery;

  constructor(query: ChargeQuery) {
    this.#query = query;
  }

  /** Adds `calls` charges that fall in the same groups as `charge`, whose usage is theirs together. */
  add(charge: ChargeRecord, calls: number, cost: Money): void {
    const { by = [], labels, period } = this.#query;
    const budgets = by.includes('budget') && charge.budgets.length > 0 ? charge.budgets : [null];
    for (const budget of budgets) {
      const values = { key: charge.key, plan: charge.plan, model: charge.model, budget };
      const group = {
        ...(period && { start: charge.at - (charge.at % PERIODS[period]) }),
        ...Object.fromEntries(by.map((name) => [name, values[name]])),
        ...(labels && { labels: labels.map((label) => labelValue(charge.labels, label) || null) }),
      };
      const name = JSON.stringify(group);
      const sum = this.#totals.get(name);
      const usage = USAGE_FIELDS.map((field) => [
        field,
        (sum?.usage[field] ?? 0) + (charge.usage?.[field] ?? 0),
      ]);
      this.#totals.set(name, {
        group,
        calls: (sum?.calls ?? 0) + calls,
        cost: (sum?.cost ?? 0n) + cost,
        estimated_calls: (sum?.estimated_calls ?? 0) + (charge.estimated ? calls : 0),
        estimated_cost: (sum?.estimated_cost ?? 0n) + (charge.estimated ? cost : 0n),
        usage: Object.fromEntries(usage) as Required<UsageCounts>,
      });
    }
  }

  list(): ChargeTotal[] {
    return [...this.#totals].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, total]) => total);
  }
}
