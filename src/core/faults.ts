import * as z from 'zod';
import { isMapping } from './json.js';
import { suggestion } from './suggest.js';

export type Path = readonly (string | number)[];

/** One thing wrong with an input. The message is a whole sentence that names the place. */
export interface Fault {
  readonly code: string;
  readonly path: string;
  readonly message: string;
}

/** A fault that still knows its way into the document, for finding its line. */
export interface PlacedFault extends Fault {
  readonly at: Path;
}

export type Checked<T> =
  { readonly ok: true; readonly value: T } | { readonly ok: false; readonly faults: PlacedFault[] };

export function formatPath(path: Path): string {
  return path
    .map((step, index) => (typeof step === 'number' ? `[${step}]` : index === 0 ? step : `.${step}`))
    .join('');
}

/** `predicate` continues a sentence whose subject is the place: "must be a list." */
export function faultAt(at: Path, code: string, predicate: string): PlacedFault {
  const path = formatPath(at);
  return { code, path, message: `${path || 'The top level'} ${predicate}`, at };
}

export function withoutPlace({ code, path, message }: Fault): Fault {
  return { code, path, message };
}

/** A short rendering of any value, for use in a message. */
export function describeValue(value: unknown): string {
  if (value === null || value === undefined) return 'empty';
  if (Array.isArray(value)) return 'a list';
  if (isMapping(value)) return 'a mapping';
  if (typeof value === 'string') return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);
  const printable = typeof value === 'number' || typeof value === 'boolean' || typeof value === 'bigint';
  return printable ? String(value) : `a ${typeof value}`;
}

const EXPECTED: Readonly<Record<string, string>> = {
  array: 'a list',
  boolean: 'true or false',
  int: 'a whole number',
  number: 'a number',
  object: 'a mapping',
  record: 'a mapping',
  string: 'text',
};

// An unknown key's issue carries the known keys in its message, as zod has no other place for them.
const KEY_SEPARATOR = ' ';

function expectation(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'unrecognized_keys':
      return issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape).join(KEY_SEPARATOR) : '';
    case 'invalid_type':
      return `must be ${EXPECTED[issue.expected] ?? issue.expected}`;
    case 'invalid_value':
      return `must be ${issue.values.map(String).join(' or ')}`;
    case 'too_small':
      if (issue.origin === 'string' || issue.origin === 'array') return 'must hold something';
      return `must be ${issue.inclusive ? 'at least' : 'above'} ${issue.minimum}`;
    case 'too_big':
      return `must be at most ${issue.maximum}${issue.origin === 'string' ? ' characters long' : ''}`;
    default:
      return undefined;
  }
}

function faultsOf(issue: z.core.$ZodIssue, base: Path): PlacedFault[] {
  const at = [...base, ...issue.path.map((step) => (typeof step === 'number' ? step : String(step)))];
  if (issue.code === 'unrecognized_keys') {
    const known = issue.message.split(KEY_SEPARATOR).filter(Boolean);
    return issue.keys.map((key) =>
      faultAt([...at, key], 'unknown_key', `is not a setting.${suggestion(key, known)}`),
    );
  }
  if (issue.input === undefined) return [faultAt(at, 'missing_key', `is missing. It ${issue.message}.`)];
  const code = issue.code === 'invalid_type' ? 'wrong_type' : 'invalid_value';
  return [faultAt(at, code, `${issue.message}, but it is ${describeValue(issue.input)}.`)];
}

/** Checks `value`, found at `base` in its document. A schema's own messages start with "must". */
export function checkShape<T>(schema: z.ZodType<T>, value: unknown, base: Path = []): Checked<T> {
  // The options only shape the faults, and zod is slower with them.
  const plain = schema.safeParse(value);
  const result = plain.success ? plain : schema.safeParse(value, { error: expectation, reportInput: true });
  if (result.success) return { ok: true, value: result.data };
  return { ok: false, faults: result.error.issues.flatMap((issue) => faultsOf(issue, base)) };
}
