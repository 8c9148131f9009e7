import type { Money } from '../../../core/money.js';
import type { Context } from '../../../engine/context.js';
import { type ChargeQuery, type ChargeTotal, PERIODS } from '../../../engine/store.js';
import type { TimeBounds } from '../../../engine/time-range.js';

/** The part of a query that groups charges by `model`, `key` or a label. */
function groupingBy(name: string): Pick<ChargeQuery, 'by' | 'labels'> {
  return name === 'model' || name === 'key' ? { by: [name] } : { labels: [name] };
}

/** The one model, key or label value that a total is for. It is empty for calls without the label. */
export const groupName = ({ group }: ChargeTotal): string =>
  group.model ?? group.key ?? group.labels?.[0] ?? '';

/** Whole hours or days, in UTC. */
export interface SeriesRange extends TimeBounds {
  readonly period: keyof typeof PERIODS;
}

export interface SpendLine {
  readonly name: string;
  readonly total: Money;
  /** One for each of the series' `starts`. */
  readonly amounts: readonly Money[];
}

export interface SpendSeries {
  readonly starts: readonly number[];
  /** The most expensive first. */
  readonly lines: readonly SpendLine[];
}

export const sum = (amounts: readonly Money[]): Money => amounts.reduce((total, each) => total + each, 0n);

/** With more than `most` names, the last line has all the cheapest together. */
export async function spendSeries(
  { store }: Context,
  range: SeriesRange,
  by: string,
  most: number,
): Promise<SpendSeries> {
  const length = PERIODS[range.period];
  const starts = Array.from(
    { length: (range.to - range.from) / length },
    (_, index) => range.from + index * length,
  );
  const sums = (await store.sumCharges({ ...range, ...groupingBy(by) })).filter(({ cost }) => cost > 0n);
  const totals = new Map<string, Money>();
  for (const each of sums) totals.set(groupName(each), (totals.get(groupName(each)) ?? 0n) + each.cost);

  const ranked = [...totals].sort(([, a], [, b]) => Number(b - a)).map(([name]) => name);
  const own = ranked.length > most ? ranked.slice(0, most - 1) : ranked;
  const names = own === ranked ? own : [...own, `${ranked.length - own.length} others`];
  const lines = names.map((name) => ({ name, amounts: starts.map(() => 0n) }));
  for (const each of sums) {
    // A name with no line of its own is at -1, which is the last line.
    const amounts = lines.at(own.indexOf(groupName(each)))?.amounts ?? [];
    const slot = ((each.group.start ?? range.from) - range.from) / length;
    amounts[slot] = (amounts[slot] ?? 0n) + each.cost;
  }
  return { starts, lines: lines.map((line) => ({ ...line, total: sum(line.amounts) })) };
}
