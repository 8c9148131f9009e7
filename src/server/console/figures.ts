import { type Html, html } from '../../text/html.js';
import { DOLLAR, dollars, type Money } from '../../core/money.js';

/** To the cent, or to three figures below ten cents. The audit trail has the exact amounts. */
export function amount(value: Money): string {
  const unit = value >= DOLLAR / 10n ? DOLLAR / 100n : 10n ** BigInt(Math.max(0, String(value).length - 3));
  return `$${dollars(((value + unit / 2n) / unit) * unit)}`;
}

export function percent(part: Money, whole: Money): number {
  return whole > 0n ? Number((part * 10_000n) / whole) / 100 : 0;
}

export const swatch = (colour: string): Html =>
  html`<svg class="swatch" aria-hidden="true"><rect class="${colour}" width="100%" height="100%" /></svg>`;
