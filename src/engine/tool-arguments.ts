import { isJson, type Json } from '../core/json.js';

function isOpaque(value: unknown): boolean {
  if (typeof value !== 'object' || value === null)
    return typeof value === 'function' || typeof value === 'symbol';
  const prototype: unknown = Object.getPrototypeOf(value);
  return !Array.isArray(value) && prototype !== Object.prototype && prototype !== null;
}

/** Arguments as JSON would carry them, or undefined if that could hide a difference between two calls. */
export function asJson(value: unknown, depth: number): Json | undefined {
  try {
    // The replacer sees a value after its own toJSON, so a date is text by then.
    const text = JSON.stringify(value ?? {}, (_key, part: unknown) => {
      if (isOpaque(part)) throw new TypeError();
      return typeof part === 'bigint' || (typeof part === 'number' && !Number.isFinite(part))
        ? String(part)
        : part;
    });
    const parsed: unknown = JSON.parse(text);
    return isJson(parsed, depth) ? parsed : undefined;
  } catch {
    return undefined;
  }
}
