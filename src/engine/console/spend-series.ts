import type { Money } from '../../core/money.js';
import type { Context } from '../context.js';
import { PERIODS } from '../store.js';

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

/** The latest `count` hours or days. */
export async function spendSeries(
  { store, clock }: Context,
  { period, count }: { period: keyof typeof PERIODS; count: number },
): Promise<SpendSeries> {
  const length = PERIODS[period];
  const from = (Math.floor(clock.now() / length) - count + 1) * length;
  const starts = Array.from({ length: count }, (_, index) => from + index * length);
  const byModel = new Map<string, Money[]>();
  for (const { group, cost } of await store.sumCharges({
    from,
    to: from + count * length,
    by: ['model'],
    period,
  })) {
    const { model = '', start = from } = group;
    byModel.set(model, (byModel.get(model) ?? starts.map(() => 0n)).with(starts.indexOf(start), cost));
  }
  const models = [...byModel]
    .map(([model, amounts]) => ({ model, amounts, total: sum(amounts) }))
    .filter(({ total }) => total > 0n)
    .sort((a, b) => Number(b.total - a.total));
  return { starts, models };
}
