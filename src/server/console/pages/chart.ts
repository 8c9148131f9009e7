import type { Money } from '../../../core/money.js';
import { type SeriesRange, spendSeries, sum } from '../reads/series.js';
import type { Context } from '../../../engine/context.js';
import { html, type Html } from '../../../text/html.js';
import { visible } from '../../../text/printable.js';
import { amount, labelText, percent, swatch } from '../parts.js';

/** More colours than these could not be told apart. */
const COLOURS = 6;
const [FLOOR, HEIGHT] = [178, 160];

function roundUp(value: Money): Money {
  const unit = 10n ** BigInt(String(value).length - 1);
  return ((value + unit - 1n) / unit) * unit;
}

/** Stacked columns. Widths are relative and text is not, so a phone can read it. */
export async function spendChart(context: Context, range: SeriesRange, by: string): Promise<Html> {
  const { starts, lines } = await spendSeries(context, range, by, COLOURS);
  if (lines.length === 0) return html`<p class="card">Nothing was spent in this period.</p>`;
  const periods = starts.map((start, index) => {
    const iso = new Date(start).toISOString();
    const amounts = lines.map((each) => each.amounts[index] ?? 0n);
    return {
      name: range.period === 'hour' ? `${iso.slice(11, 16)} UTC` : iso.slice(0, 10),
      amounts,
      total: sum(amounts),
    };
  });
  const top = roundUp(periods.reduce((most, { total }) => (total > most ? total : most), 0n));
  const y = (value: Money): number => FLOOR - (percent(value, top) * HEIGHT) / 100;
  const x = (slots: number): string => `${((slots * 100) / periods.length).toFixed(2)}%`;
  const total = amount(sum(lines.map((each) => each.total)));

  const columns = periods.map(({ name, amounts }, slot) =>
    amounts.map((value, index) => {
      const below = sum(amounts.slice(0, index));
      const [upper, lower] = [y(below + value), y(below)];
      const hint = `${name}, ${visible(lines[index]?.name || 'none')}: ${amount(value)}`;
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
  return html`<div class="card">
    <p class="row">
      <strong>${total} in all</strong>
      ${lines.map((each, index) => html`<span>${swatch(`m${index}`)} ${labelText(each.name)} ${amount(each.total)}</span> `)}
    </p>
    <svg
      class="chart"
      role="img"
      aria-label="Spend by ${visible(by)}, ${total} in all. The page Spend has the figures as a table."
    >
      ${[0n, top / 2n, top].map((value) => html`<line x2="100%" y1="${y(value)}" y2="${y(value)}" />`)}
      ${columns} ${[top / 2n, top].map((value) => html`<text y="${y(value) - 4}">${amount(value)}</text>`)}
      <text y="196">${periods[0]?.name}</text>
      ${periods.length > 4 && html`<text y="196" x="${x(middle + 0.5)}" text-anchor="middle">${periods[middle]?.name}</text>`}
      ${periods.length > 1 && html`<text y="196" x="100%" text-anchor="end">${periods.at(-1)?.name}</text>`}
    </svg>
  </div>`;
}
