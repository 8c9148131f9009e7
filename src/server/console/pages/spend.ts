import { type Html, html } from '../../../text/html.js';
import { accept } from '../../../core/refusal.js';
import { spendSeries } from '../../../engine/console/spend-series.js';
import type { Context } from '../../../engine/context.js';
import { spendChart } from '../chart.js';
import { navLink } from '../parts.js';
import { type Show, urlOf } from '../visit.js';

interface Range {
  readonly name: string;
  readonly period: 'hour' | 'day';
  readonly count: number;
}

export const LAST_DAY: Range = { name: '24 hours', period: 'hour', count: 24 };
const RANGES = [
  LAST_DAY,
  ...[7, 30].map((count) => ({ name: `${count} days`, period: 'day' as const, count })),
];

export async function chartOf(context: Context, range: Range): Promise<Html> {
  return spendChart(await spendSeries(context, range), (start) => {
    const iso = new Date(start).toISOString();
    return range.period === 'hour' ? `${iso.slice(11, 16)} UTC` : iso.slice(0, 10);
  });
}

export const showSpend: Show = async ({ context, fields }) => {
  const range = RANGES.find(({ name }) => name === fields.get('last')) ?? LAST_DAY;
  const body = html`<h1>Spend by model</h1>
    <nav aria-label="Period">
      ${RANGES.map(({ name }) => navLink(name, urlOf('spend', { last: name }), name === range.name))}
    </nav>
    ${await chartOf(context, range)}`;
  return accept({ title: 'Spend', body });
};
