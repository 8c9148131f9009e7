import { createScanner } from 'jsonc-parser';
import { hasRoundedNumber, losesDigits } from '../core/json.js';
import { howToRaise, type Limits } from '../core/limits.js';
import { refuse, type Refused } from '../core/refusal.js';

/** It throws on bytes that are not UTF-8. */
export const utf8 = new TextDecoder('utf-8', { fatal: true });

interface Token {
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

function endOfBlanks(text: string, start: number): number {
  let end = start;
  while (text.charCodeAt(end) <= 0x20) end++;
  return end;
}

const AFTER_ODD_BACKSLASHES = /(?<=[^\\]\\(?:\\\\)*)/y;

function endOfString(text: string, start: number): number {
  for (let quote = text.indexOf('"', start + 1); quote > 0; quote = text.indexOf('"', quote + 1)) {
    AFTER_ODD_BACKSLASHES.lastIndex = quote;
    if (!AFTER_ODD_BACKSLASHES.test(text)) return quote + 1;
  }
  return text.length;
}

/** Blanks and strings are stepped over, since the scanner would copy them, with a heap object for each blank or escape. */
function* tokensOf(text: string): Generator<Token> {
  const scanner = createScanner(text);
  for (let start = endOfBlanks(text, 0), end; start < text.length; start = endOfBlanks(text, end)) {
    const isString = text[start] === '"';
    scanner.setPosition(isString ? endOfString(text, start) : start);
    if (!isString) scanner.scan();
    end = scanner.getPosition();
    yield { text: text.slice(start, end), start, end };
  }
}

const depthChange = ({ text }: Token): number =>
  text === '{' || text === '[' ? 1 : text === '}' || text === ']' ? -1 : 0;

/** Counts each list, each object and each comma between their values. It stops once past either bound. */
export function measure(
  text: string,
  deepest = Infinity,
  most = Infinity,
): { depth: number; values: number } {
  let [open, depth, values] = [0, 0, 0];
  for (const token of tokensOf(text)) {
    depth = Math.max(depth, (open += depthChange(token)));
    if (token.text === ',' || depthChange(token) > 0) values++;
    if (depth > deepest || values > most) break;
  }
  return { depth, values };
}

/** Call this before parsing. `envelope` is the depth that a protocol adds around the caller's own data. */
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

/** Where each top-level value stands in the text of a valid JSON object, and any key that comes twice. */
export function layoutOf(text: string): { members: Map<string, Omit<Token, 'text'>>; duplicate?: string } {
  const members = new Map<string, Omit<Token, 'text'>>();
  let [depth, start, previous] = [0, 0, ''];
  let key: string | undefined;
  let duplicate: string | undefined;
  for (const token of tokensOf(text)) {
    if (depth === 1 && token.text === ':') {
      [key, start] = [JSON.parse(previous) as string, token.end];
      if (members.has(key)) duplicate = key;
    } else if (depth === 1 && key !== undefined && (token.text === ',' || token.text === '}'))
      members.set(key, { start, end: token.start });
    depth += depthChange(token);
    previous = token.text;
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

const wouldRound = (number: string): boolean =>
  losesDigits(number) ||
  hasRoundedNumber(Number(number)) ||
  (number.length >= 16 && String(Number(number)) !== number);

/** Parses JSON, keeping as text any number that would be rounded, so that two amounts never look alike. */
export function parseExactly(text: string, parsed: unknown = JSON.parse(text)): unknown {
  if (!/[\d.]{16}|[eE][+-]?\d{3}/.test(text)) return parsed;
  const quoted = Array.from(tokensOf(text), (token) =>
    /^[-\d]/.test(token.text) && wouldRound(token.text) ? `"${token.text}"` : token.text,
  );
  return JSON.parse(quoted.join(''));
}

function countKeys(text: string): number {
  let keys = 0;
  for (const token of tokensOf(text)) if (token.text === ':') keys++;
  return keys;
}

/** Whether `text`, which gave `parsed`, has a key twice at any depth. Parsers differ on which value wins. */
export const hasRepeatedKey = (text: string, parsed: unknown): boolean =>
  countKeys(text) !== countKeys(JSON.stringify(parsed));
