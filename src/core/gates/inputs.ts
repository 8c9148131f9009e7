import { describeValue } from '../faults.js';
import { isMapping } from '../json.js';
import { suggestion } from '../suggest.js';
import type {
  Gate,
  GateFailure,
  GateInputs,
  InputField,
  InputSection,
  InputType,
  InputValue,
} from './gate.js';

export const NO_INPUTS: GateInputs = { settings: new Map(), request: new Map() };

/** A value that does not fit, with what it should have been. */
export interface Mismatch {
  readonly expected: string;
}

const BOOLEANS = new Map<string, boolean>([
  ...['true', 'yes', 'on', '1'].map((word) => [word, true] as const),
  ...['false', 'no', 'off', '0'].map((word) => [word, false] as const),
]);

const WHOLE = /^([+-]?(?:0|[1-9]\d{0,18}))(?:\.0{1,2})?$/;
const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;

function toInt(text: string): bigint | Mismatch {
  const digits = WHOLE.exec(text)?.[1];
  if (digits !== undefined && BigInt.asIntN(64, BigInt(digits)) === BigInt(digits)) return BigInt(digits);
  if (/^[+-]?0\d+$/.test(text))
    return { expected: 'a whole number with no leading zero, which may mean octal' };
  if (/^[+-]?\d{1,3}([.,' _]\d{3})+$/.test(text)) {
    return { expected: 'a whole number with no separator, which may mean thousands or decimals' };
  }
  return { expected: 'a whole number of at most 64 bits' };
}

function toDouble(text: string): number | Mismatch {
  if (DECIMAL.test(text) && Number.isFinite(Number(text))) return Number(text);
  const hint = text.includes(',') ? ' with no comma, which may mean thousands or decimals' : '';
  return { expected: `a number${hint}` };
}

/** Reads a value as people type it: `6` is a fine string and `yes` a fine bool, but nothing is guessed. */
export function coerce(value: unknown, type: InputType): InputValue | Mismatch {
  if (type === 'bool' && typeof value === 'boolean') return value;
  if (type === 'string' && typeof value === 'string') return value;
  if (type === 'int' && Number.isSafeInteger(value)) return BigInt(value as number);
  const scalar = typeof value === 'string' || typeof value === 'bigint' || Number.isFinite(value);
  // Beyond 2⁵³ a number has already lost digits.
  const rounded = Number.isInteger(value) && !Number.isSafeInteger(value) && type !== 'double';
  const text = scalar && !rounded ? String(value).trim() : '';
  switch (type) {
    case 'string':
      return text || { expected: 'text, in quotes if it looks like anything else' };
    case 'bool':
      return (
        BOOLEANS.get(text.toLowerCase()) ?? { expected: 'true, yes, on or 1, or else false, no, off or 0' }
      );
    case 'int':
      return toInt(text);
    case 'double':
      return toDouble(text);
  }
}

const NOUN = { settings: 'setting', request: 'request key' } as const;

/** Reads one section of a gate's inputs, adding a failure for each that is missing, mistyped or unknown. */
export function readInputs(
  gate: Gate,
  section: InputSection,
  given: unknown,
  failures: GateFailure[],
): Map<string, InputValue> {
  const fields = gate[section];
  const values = new Map<string, InputValue>();
  const fail = (code: string, name: string, predicate: string): void => {
    failures.push({ code, message: `The ${NOUN[section]} "${name}" ${predicate}`, selector_path: name });
  };

  const mapping = given ?? {};
  if (!isMapping(mapping)) {
    const message = `The ${section} must be a mapping of names to values, not ${describeValue(given)}.`;
    failures.push({ code: 'input_invalid', message, selector_path: section });
    return values;
  }

  const invalid = new Set<InputField>();
  for (const key of Object.keys(mapping)) {
    const field = fields.get(key) ?? fields.get(key.toLowerCase());
    if (!field) {
      // A settings file serves other programs too; a request is for this gate alone.
      if (section === 'settings') continue;
      const declared = [...fields.values()].map(({ name }) => name);
      fail('input_unknown', key, `is not declared by the gate "${gate.name}".${suggestion(key, declared)}`);
      continue;
    }
    const raw = mapping[key];
    if (raw === undefined || invalid.has(field)) continue;
    const value = coerce(raw, field.type);
    const earlier = values.get(field.name);
    if (typeof value !== 'object' && (earlier === undefined || earlier === value)) {
      values.set(field.name, value);
      continue;
    }
    const problem =
      typeof value === 'object'
        ? `must be ${value.expected}, but it is ${describeValue(raw)}.`
        : `is given twice in different letter case, with different values. Keep one of them.`;
    fail('input_invalid', field.name, problem);
    invalid.add(field);
    values.delete(field.name);
  }

  if (values.size === fields.size) return values;
  for (const field of fields.values()) {
    if (values.has(field.name) || invalid.has(field)) continue;
    if (field.default !== undefined) values.set(field.name, field.default);
    else
      fail(
        'input_missing',
        field.name,
        `is missing. Add it to the ${section}, as a value of type ${field.type}.`,
      );
  }
  return values;
}
