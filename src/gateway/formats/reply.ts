import type { Usage } from '../../core/costs/cost.js';
import { isJson, isMapping } from '../../core/json.js';
import type { RequestedTool } from '../../core/tools/tool-calls.js';
import { hasRepeatedKey, parseExactly } from '../../text/json.js';
import { readUsage } from './usage.js';

const DEEPEST_ARGUMENTS = 64;

export type JsonFields = Readonly<Record<string, unknown>>;

export const fieldsOf = (value: unknown): JsonFields => (isMapping(value) ? value : {});
export const itemsOf = (value: unknown): JsonFields[] => (Array.isArray(value) ? value.map(fieldsOf) : []);
export const textIn = (value: unknown): string => (typeof value === 'string' ? value : '');

export function parseReply(text: string, parse: (text: string) => unknown = parseExactly): JsonFields {
  let parsed: unknown;
  try {
    parsed = parse(text);
  } catch {
    // The parser's own message would quote the reply.
  }
  if (isMapping(parsed)) return parsed;
  throw new SyntaxError('it sent something other than a JSON object');
}

export function usageIn(reported: unknown): Usage | undefined {
  const usage = readUsage({ usage: reported });
  return usage.ok ? usage.value : undefined;
}

/** A tool call, from arguments that are data or JSON text. Text that is not JSON, or repeats a key, stays text. */
export function requestedTool(name: unknown, given: unknown): RequestedTool {
  let value: unknown = given ?? {};
  try {
    if (typeof given === 'string') {
      const parsed = given.trim() === '' ? {} : parseExactly(given);
      if (!hasRepeatedKey(given, parsed)) value = parsed;
    }
  } catch {
    // Models do write broken JSON, and a client may still act on it.
  }
  return { name: textIn(name), arguments: isJson(value, DEEPEST_ARGUMENTS) ? value : JSON.stringify(given) };
}
