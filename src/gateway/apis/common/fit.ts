import { ObjectBytes } from '../../../text/json.js';
import { fieldsOf, type JsonFields } from './fields.js';

// Lowering a caller's own output limit, so that the request is still one that the provider takes.

const LIMIT_KEYS = ['max_tokens', 'max_completion_tokens', 'max_output_tokens'];
/** Anthropic's thinking budget, and OpenRouter's spelling of it. Each must be below the output limit. */
const THINKING_BUDGETS = [
  ['thinking', 'budget_tokens'],
  ['reasoning', 'max_tokens'],
] as const;
const LEAST_THINKING = 1024;

function budgetsIn(fields: JsonFields): { key: string; inner: string; tokens: number }[] {
  return THINKING_BUDGETS.flatMap(([key, inner]) => {
    const tokens = fieldsOf(fields[key])[inner];
    return typeof tokens === 'number' && tokens > 0 ? { key, inner, tokens } : [];
  });
}

/** The lowest output limit that the request can have, if it has a thinking budget. */
export function leastOutputOf(fields: JsonFields): number | undefined {
  return budgetsIn(fields).length > 0 ? LEAST_THINKING + 1 : undefined;
}

/** A new budget empties the provider's cache, so it moves in powers of two. A quarter is left for the answer. */
const thinkingWithin = (limit: number): number =>
  Math.max(LEAST_THINKING, 2 ** Math.floor(Math.log2(limit * 0.75)));

/** The body with no output limit above `limit`, and no thinking budget that reaches it. */
export function withOutputLimit(body: Uint8Array, fields: JsonFields, limit: number): Uint8Array {
  const changes: Record<string, string> = {};
  for (const key of LIMIT_KEYS) if (Number(fields[key]) > limit) changes[key] = String(limit);
  for (const { key, inner, tokens } of budgetsIn(fields))
    if (tokens >= limit)
      changes[key] = JSON.stringify({ ...fieldsOf(fields[key]), [inner]: thinkingWithin(limit) });
  return Object.keys(changes).length > 0 ? new ObjectBytes(body).with(changes) : body;
}
