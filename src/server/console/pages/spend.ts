import type { Money } from '../../../core/money.js';
import { accept } from '../../../core/refusal.js';
import { type ModelSpend, spendSeries, type SpendSeries, sum } from '../../../engine/console/reads.js';
import type { Context } from '../../../engine/context.js';
import { html, type Html } from '../../../text/html.js';
import { visible } from '../../../text/printable.js';
import { amount, navLink, percent, swatch, words } from '../parts.js';
import { type Show, urlOf } from '../visit.js';

const COLOURS = 6;
const [FLOOR, HEIGHT] = [178, 160];

/** More colours than these could not be told apart. */
function withOthers({ starts, models }: SpendSeries): readonly ModelSpend[] {
  if (models.length <= COLOURS) return models;
  const rest = models.slice(COLOURS - 1);
  const amounts = starts.map((_, index) => sum(rest.map((each) => each.amounts[index] ?? 0n)));
  return [...models.slice(0, COLOURS - 1), { model: `${rest.length} others`, amounts, total: sum(amounts) }];
}

function roundUp(value: Money): Money {
  const unit = 10n ** BigInt(String(value).length - 1);
  return ((value + unit - 1n) / unit) * unit;
}

/** Stacked columns, and the same figures as a table. Widths are relative and text is not, so a phone can read it. */
export function spendChart(series: SpendSeries, label: (start: number) => string): Html {
  if (series.models.length === 0) return html`<p class="card">Nothing was spent in this period.</p>`;
  const models = withOthers(series);
  const periods = series.starts.map((start, index) => {
    const amounts = models.map((each) => each.amounts[index] ?? 0n);
    return { name: label(start), amounts, total: sum(amounts) };
  });
  const top = roundUp(periods.reduce((most, { total }) => (total > most ? total : most), 0n));
  const y = (value: Money): number => FLOOR - (percent(value, top) * HEIGHT) / 100;
  const x = (slots: number): string => `${((slots * 100) / periods.length).toFixed(2)}%`;
  const total = amount(sum(models.map((each) => each.total)));

  const columns = periods.map(({ name, amounts }, slot) =>
    amounts.map((value, index) => {
      const below = sum(amounts.slice(0, index));
      const [upper, lower] = [y(below + value), y(below)];
      const hint = `${name}, ${visible(models[index]?.model ?? '')}: ${amount(value)}`;
      return (
        value > 0n &&
        html`<rect
          class="m${index}"
          x="${x(slot + 0.1)}"
          width="${x(0.8)}"
          y="${upper.toFixed(1)}"
          height="${(lower - upper).toFixed(1)}"
          ><title>${hint}</title></rect
        >`
      );
    }),
  );
  const middle = Math.floor(periods.length / 2);
  const rows = periods
    .filter((period) => period.total > 0n)
    .map(
      (period) =>
        html`<tr>
          <th scope="row">${period.name}</th>
          ${[...period.amounts, period.total].map((value) => html`<td>${amount(value)}</td>`)}
        </tr>`,
    );

  return html`<div class="card">
    <p class="row">
      <strong>${total} in all</strong>
      ${models.map((each, index) => html`<span>${swatch(`m${index}`)} ${words(each.model)} ${amount(each.total)}</span> `)}
    </p>
    <svg
      class="chart"
      role="img"
      aria-label="Spend by model, ${total} in all. The figures follow as a table."
    >
      ${[0n, top / 2n, top].map((value) => html`<line x2="100%" y1="${y(value)}" y2="${y(value)}" />`)}
      ${columns} ${[top / 2n, top].map((value) => html`<text y="${y(value) - 4}">${amount(value)}</text>`)}
      <text y="196">${periods[0]?.name}</text>
      <text y="196" x="${x(middle + 0.5)}" text-anchor="middle">${periods[middle]?.name}</text>
      <text y="196" x="100%" text-anchor="end">now</text>
    </svg>
    <details>
      <summary class="soft">The figures as a table (times are UTC)</summary>
      <div class="scroll" tabindex="0" role="region" aria-label="Spend by model">
        <table>
          <tr>
            <th scope="col">From</th>
            ${models.map(({ model }) => html`<th scope="col">${words(model)}</th>`)}
            <th scope="col">All</th>
          </tr>
          ${rows}
        </table>
      </div>
    </details>
  </div>`;
}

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
