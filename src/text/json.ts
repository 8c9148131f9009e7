import { howToRaise, type Limits } from '../core/limits.js';
import { type Refused, refuse } from '../core/refusal.js';

/** It throws on bytes that are not UTF-8. */
export const utf8 = new TextDecoder('utf-8', { fatal: true });

/** Where a top-level member's value stands in the text of a JSON object. */
interface Span {
  readonly start: number;
  readonly end: number;
}

export interface ObjectLayout {
  readonly members: ReadonlyMap<string, Span>;
  readonly duplicate?: string;
}

function endOfString(text: string, open: number): number {
  for (let close = text.indexOf('"', open + 1); close > 0; close = text.indexOf('"', close + 1)) {
    let escapes = 0;
    while (text[close - 1 - escapes] === '\\') escapes++;
    if (escapes % 2 === 0) return close;
  }
  return text.length;
}

/** Counts each list, each object and each comma between their values. It stops once past either bound. */
export function measure(
  text: string,
  deepest = Infinity,
  most = Infinity,
): { depth: number; values: number } {
  let [open, depth, values] = [0, 0, 0];
  for (let at = 0; at < text.length && depth <= deepest && values <= most; at++) {
    const character = text[at];
    if (character === '"') at = endOfString(text, at);
    else if (character === ',') values++;
    else if (character === '}' || character === ']') open--;
    else if (character === '{' || character === '[') {
      depth = Math.max(depth, ++open);
      values++;
    }
  }
  return { depth, values };
}

/** To be asked before parsing. `envelope` is the depth that a protocol adds around the caller's own data. */
export function refuseOversized(text: string, limits: Limits, envelope = 0): Refused | undefined {
  const { nesting_depth, body_values } = limits;
  const { depth, values } = measure(text, nesting_depth + envelope, body_values);
  if (depth > nesting_depth + envelope)
    return refuse(
      'too_large',
      `The body nests more than ${nesting_depth} deep. ${howToRaise('nesting_depth')}`,
    );
  if (values > body_values)
    return refuse('too_large', `The body has more than ${body_values} values. ${howToRaise('body_values')}`);
  return undefined;
}

/** Finds the members of an object whose text is known to be valid JSON. */
export function layoutOf(text: string): ObjectLayout {
  const members = new Map<string, Span>();
  let [depth, start] = [0, 0];
  let key: string | undefined;
  let duplicate: string | undefined;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') {
      const close = endOfString(text, at);
      key ??= JSON.parse(text.slice(at, close + 1)) as string;
      at = close;
      continue;
    }
    if (depth === 1 && character === ':') start = at + 1;
    if (depth === 1 && key !== undefined && (character === ',' || character === '}')) {
      if (members.has(key)) duplicate = key;
      members.set(key, { start, end: at });
      key = undefined;
    }
    if (character === '{' || character === '[') depth++;
    if (character === '}' || character === ']') depth--;
  }
  return { members, duplicate };
}

/**
 * Sets top-level members, given as JSON text, and leaves every other byte as it is. Parsing and writing
 * the object again would round its large integers.
 */
export function setMembers(
  text: string,
  changes: Readonly<Record<string, string | undefined>>,
  { members } = layoutOf(text),
): string {
  let result = '';
  let copied = 0;
  for (const [key, { start, end }] of members) {
    const value = Object.hasOwn(changes, key) ? changes[key] : undefined;
    if (value === undefined) continue;
    const old = text.slice(start, end);
    result += text.slice(copied, start) + old.replace(old.trim(), () => value);
    copied = end;
  }
  const added = Object.entries(changes).flatMap(([key, value]) =>
    value === undefined || members.has(key) ? [] : `${JSON.stringify(key)}:${value}`,
  );
  const close = text.lastIndexOf('}');
  const joint = members.size > 0 && added.length > 0 ? ',' : '';
  return result + text.slice(copied, close) + joint + added.join(',') + text.slice(close);
}

const NUMBER = /-?\d[\d.eE+-]*/y;

/** Parses JSON, keeping as text any number that would be rounded, so that two amounts never look alike. */
export function parseExactly(text: string, parsed: unknown = JSON.parse(text)): unknown {
  if (!/[\d.]{16}|[eE][+-]?\d{3}/.test(text)) return parsed;
  let quoted = '';
  let copied = 0;
  for (let at = 0; at < text.length; at++) {
    if (text[at] === '"') at = endOfString(text, at);
    NUMBER.lastIndex = at;
    const [number] = NUMBER.exec(text) ?? [];
    if (number === undefined) continue;
    const survives =
      Number.isFinite(Number(number)) && (number.length < 16 || String(Number(number)) === number);
    if (!survives) {
      quoted += `${text.slice(copied, at)}"${number}"`;
      copied = at + number.length;
    }
    at += number.length - 1;
  }
  return copied === 0 ? parsed : JSON.parse(quoted + text.slice(copied));
}

function countKeys(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  const children: unknown[] = Object.values(value);
  return children.reduce<number>(
    (count, child) => count + countKeys(child),
    Array.isArray(value) ? 0 : children.length,
  );
}

/** Whether `text`, which gave `parsed`, has a key twice at any depth. Parsers differ on which value wins. */
export function hasRepeatedKey(text: string, parsed: unknown): boolean {
  let members = 0;
  for (let at = 0; at < text.length; at++) {
    if (text[at] === '"') at = endOfString(text, at);
    else if (text[at] === ':') members++;
  }
  return members !== countKeys(parsed);
}
