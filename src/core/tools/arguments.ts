import type { InputType, InputValue } from '../gates/gate.js';
import { coerce, type Mismatch } from '../gates/inputs.js';
import { hasRoundedNumber, isMapping, type Json, type JsonObject, losesDigits } from '../json.js';

export type ArgumentType = InputType | 'list' | 'map';
export type ArgumentValue = InputValue | readonly Json[] | JsonObject;

export interface ArgumentField {
  readonly name: string;
  readonly type: ArgumentType;
  /** Without one, the argument is required. */
  readonly default?: ArgumentValue;
}

/** Why a rule cannot be evaluated. Its message reaches the audit trail, so it never quotes an argument. */
export class RuleError extends Error {}

export function coerceArgument(given: unknown, type: ArgumentType): { value: ArgumentValue } | Mismatch {
  if (type === 'list') return Array.isArray(given) ? { value: given as Json[] } : { expected: 'a list' };
  if (type === 'map') return isMapping(given) ? { value: given as JsonObject } : { expected: 'a mapping' };
  const value = coerce(given, type);
  if (typeof value === 'object') return value;
  // Rounded, an amount just above a limit would equal it.
  return type === 'double' && typeof given === 'string' && losesDigits(given.trim())
    ? { expected: 'a number of at most 15 digits' }
    : { value };
}

const keysLike = (given: object, name: string): string[] =>
  Object.keys(given).filter((key) => key.toLowerCase() === name.toLowerCase());

/** One argument as it was sent. Null counts as absent, since strict schemas send it for what is left out. */
export function argumentIn(given: Json, name: string): Json | undefined {
  if (!isMapping(given)) throw new RuleError('the arguments must be one JSON object, with no key twice');
  // Some tools ignore the letter case of a key and some do not, so nobody knows which value would be used.
  if (keysLike(given, name).some((key) => key !== name))
    throw new RuleError(`the argument "${name}" must be spelled in exactly that letter case`);
  return Object.hasOwn(given, name) ? (given[name] ?? undefined) : undefined;
}

export function readArguments(fields: readonly ArgumentField[], given: Json): Map<string, ArgumentValue> {
  const values = new Map<string, ArgumentValue>();
  for (const { name, type, default: fallback } of fields) {
    const sent = argumentIn(given, name);
    const read = sent === undefined ? { value: fallback } : coerceArgument(sent, type);
    if ('expected' in read) throw new RuleError(`the argument "${name}" must be ${read.expected}`);
    if (read.value === undefined) throw new RuleError(`the argument "${name}" is missing`);
    values.set(name, read.value);
  }
  return values;
}

const LONGEST_AUDITED = 4096;

/** The named arguments, for the audit trail. Null says that one was not sent; one that is not kept has no key. */
export function auditedArguments(names: readonly string[], given: Json): JsonObject | undefined {
  if (names.length === 0 || !isMapping(given)) return undefined;
  const kept = names.flatMap((name): [string, Json][] => {
    const sent = keysLike(given, name).map((key): [string, Json] => [key, given[key] ?? null]);
    const fits = JSON.stringify(sent).length <= LONGEST_AUDITED && !hasRoundedNumber(sent);
    return fits ? [[name, null], ...sent] : [];
  });
  return Object.fromEntries(kept);
}
