// A tool call's arguments, read as the types that a rule declares.
import { coerce, type Mismatch } from '../../core/gates/inputs.js';
import { isMapping, type Json, type JsonObject, losesDigits } from '../../core/json.js';
import type { ArgumentField, ArgumentType, ArgumentValue } from '../../core/rules/rule.js';
import { keysLike } from '../../core/tools/arguments.js';
import { RuleError } from '../cel/rule-error.js';

export function coerceArgument(given: unknown, type: ArgumentType): { value: ArgumentValue } | Mismatch {
  if (type === 'dyn') return { value: given as ArgumentValue };
  if (type === 'list') return Array.isArray(given) ? { value: given as Json[] } : { expected: 'a list' };
  if (type === 'map') return isMapping(given) ? { value: given as JsonObject } : { expected: 'a mapping' };
  const value = coerce(given, type);
  if (typeof value === 'object') return value;
  // Rounded, an amount just above a limit would equal it.
  return type === 'double' && typeof given === 'string' && losesDigits(given.trim())
    ? { expected: 'a number of at most 15 digits' }
    : { value };
}

/** One argument as it was sent. Null counts as absent, since strict schemas send it for what is left out. */
export function argumentIn(given: Json, name: string): Json | undefined {
  if (!isMapping(given)) throw new RuleError('the arguments must be one JSON object, with no key twice');
  // Some tools ignore the letter case of a key and some do not, so nobody knows which value would be used.
  if (keysLike(given, name).some((key) => key !== name))
    throw new RuleError(`the argument "${name}" must be spelled in exactly that letter case`);
  return Object.hasOwn(given, name) ? (given[name] ?? undefined) : undefined;
}

export const isMissing = (name: string): string => `the argument "${name}" is missing`;

export function readArguments(fields: readonly ArgumentField[], given: Json): Map<string, ArgumentValue> {
  const values = new Map<string, ArgumentValue>();
  for (const { name, type, default: fallback, inferred } of fields) {
    const sent = argumentIn(given, name);
    const read = sent === undefined ? { value: fallback } : coerceArgument(sent, type);
    if ('expected' in read) throw new RuleError(`the argument "${name}" must be ${read.expected}`);
    if (read.value !== undefined) values.set(name, read.value);
    else if (!inferred) throw new RuleError(isMissing(name));
  }
  return values;
}
