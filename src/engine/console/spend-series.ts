import type { Money } from '../../core/money.js';
import type { Context } from '../context.js';
import { timeKey } from '../indexes.js';
import { eachRecord } from '../store.js';

export interface ModelSpend {
  readonly model: string;
  readonly total: Money;
  /** One for each of the series' `starts`. */
  readonly amounts: readonly Money[];
}

export interface SpendSeries {
  readonly starts: readonly number[];
  /** The dearest first. */
  readonly models: readonly ModelSpend[];
}

export const sum = (amounts: readonly Money[]): Money => amounts.reduce((total, each) => total + each, 0n);

/** The latest `count` periods of `milliseconds`, which must be whole hours. */
export async function spendSeries(
  { store, clock }: Context,
  { milliseconds, count }: { milliseconds: number; count: number },
): Promise<SpendSeries> {
  const first = (Math.floor(clock.now() / milliseconds) - count + 1) * milliseconds;
  const starts = Array.from({ length: count }, (_, index) => first + index * milliseconds);
  const range = { after: timeKey(first), before: timeKey(first + count * milliseconds) };
  const byModel = new Map<string, Money[]>();
  for await (const { hour, models } of eachRecord(store, 'hourly_spend', range)) {
    const index = Math.floor((hour - first) / milliseconds);
    for (const [model, amount] of models) {
      const amounts = byModel.get(model) ?? starts.map(() => 0n);
      amounts[index] = (amounts[index] ?? 0n) + BigInt(amount);
      byModel.set(model, amounts);
    }
  }
  const models = [...byModel]
    .map(([model, amounts]) => ({ model, amounts, total: sum(amounts) }))
    .filter(({ total }) => total > 0n)
    .sort((a, b) => Number(b.total - a.total));
  return { starts, models };
}
