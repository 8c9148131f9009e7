import type { Price } from '../models/model.js';
import { dollars, money } from '../money.js';

/** A price as JSON text. A hold keeps one, so that a call is charged as it was admitted. */
export type StoredPrice = string;

const stored = new WeakMap<Price, StoredPrice>();

export function storePrice(price: Price): StoredPrice {
  const text =
    stored.get(price) ??
    JSON.stringify(price, (_key, value: unknown) => (typeof value === 'bigint' ? dollars(value) : value));
  stored.set(price, text);
  return text;
}

const MOST_REMEMBERED = 1000;
const restored = new Map<StoredPrice, Price>();

export function restorePrice(text: StoredPrice): Price {
  const price =
    restored.get(text) ??
    (JSON.parse(text, (_key, value: unknown) => (typeof value === 'string' ? money(value) : value)) as Price);
  if (restored.size >= MOST_REMEMBERED) restored.clear();
  restored.set(text, price);
  return price;
}
