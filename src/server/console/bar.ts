import { type Html, html } from '../../text/html.js';
import { type Dollars, money } from '../../core/money.js';
import { amount, percent, swatch } from './figures.js';
import { dotted } from './parts.js';

/** The figures are in the text, so the bar is hidden from screen readers. With no limit there is nothing to fill. */
export function moneyBar(books: { spent: Dollars; held: Dollars; limit?: Dollars }): Html {
  const [spent, held] = [money(books.spent), money(books.held)];
  const limit = books.limit === undefined ? undefined : money(books.limit);
  const colour = limit !== undefined && spent >= limit ? 'full' : 'spent';
  const figures = dotted(
    html`${swatch(colour)} ${amount(spent)} spent`,
    html`${swatch('held')} ${amount(held)} held`,
    limit === undefined ? 'no limit' : `limit ${amount(limit)}`,
  );
  if (limit === undefined) return html`<p class="figures">${figures}</p>`;
  const width = colour === 'full' ? 100 : percent(spent, limit);
  return html`<svg class="bar" aria-hidden="true">
      <rect class="${colour}" width="${width}%" height="100%" />
      <rect class="held" x="${width}%" width="${percent(held, limit)}%" height="100%" />
    </svg>
    <p class="figures">${figures}</p>`;
}
