import { isUtf8 } from 'node:buffer';
import { checkInput } from '../core/input.js';
import { type Labels, labelsSchema, parseLabels } from '../core/labels.js';
import type { Policy } from '../core/policy.js';
import { accept, type Outcome } from '../core/refusal.js';
import type { Store } from '../engine/store.js';

// An id's own "%" is escaped only where it would be read as one of our escapes, so that "50%" travels as it is.
const TO_ESCAPE = /[^ -~]+|%(?=(25)*[89A-F][0-9A-F])/g;
const ESCAPED = /(%[89A-F][0-9A-F])+|%25(?=(25)*[89A-F][0-9A-F])/g;

export const encodeHeader = (text: string): string =>
  text.replace(TO_ESCAPE, (run) => encodeURIComponent(run.toWellFormed()));

/** The inverse of `encodeHeader`. It also takes raw text, which clients send as UTF-8 or as Latin-1. */
export function decodeHeader(value: string): string {
  const bytes = Buffer.from(value, 'latin1');
  if (/[^ -~]/.test(value)) return isUtf8(bytes) ? bytes.toString() : value;
  try {
    return value.replace(ESCAPED, decodeURIComponent);
  } catch {
    return value;
  }
}

/** The id in a header. A plan or session whose id is the undecoded text is still found, unless the decoded id exists. */
export async function idInHeader(
  store: Store,
  kind: 'plan' | 'session',
  value: string | undefined,
): Promise<string | undefined> {
  if (value === undefined) return undefined;
  const id = decodeHeader(value);
  if (id === value || /[^ -~]/.test(value) || (await store.get(kind, id))) return id;
  return (await store.get(kind, value)) ? value : id;
}

/** The labels in `x-holdpoint-labels`. The body's end user fills a declared label `user` that the header leaves out. */
export function labelsInRequest(
  policy: Policy,
  header: string | undefined,
  defaults: Labels | undefined,
  endUser: string | undefined,
): Outcome<Labels | undefined> {
  const user = endUser !== undefined && policy.labels.includes('user') ? { user: endUser } : undefined;
  if (header === undefined && !user && !defaults) return accept(undefined);
  const given = parseLabels(
    decodeHeader(header ?? '')
      .split(',')
      .filter((pair) => pair.trim() !== ''),
  );
  return given.ok ? checkInput('A label', labelsSchema, { ...user, ...defaults, ...given.value }) : given;
}
