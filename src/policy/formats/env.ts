import { accept, type Outcome } from '../../core/refusal.js';
import { refuseText } from './syntax.js';

const ASSIGNMENT = /[^\S\n]*(?:export[^\S\n]+)?([^\s=#:"'{[]+)[^\S\n]*=[^\S\n]*/y;
// A name with no value is how Docker and the shell pass a variable through.
const NOTHING_SET = /^(?:#|$|(?:export\s+)?[\w.-]+$)/;
const AFTER_QUOTE = /[^\S\n]*(?:#[^\n]*)?(?=\n|$)/y;
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t' };

export const hasEnvName = (name: string): boolean => /\.env$|(?:^|[\\/])\.env[.-][^\\/]*$/i.test(name);

function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}

function endOfLine(text: string, offset: number): number {
  const end = text.indexOf('\n', offset);
  return end < 0 ? text.length : end;
}

/** Whether the first line that says anything is `NAME=value`. */
export function startsLikeEnv(text: string): boolean {
  const line = text.split('\n').find((candidate) => !NOTHING_SET.test(candidate.trim()));
  return line !== undefined && matchAt(ASSIGNMENT, line, 0) !== null;
}

function quotedValue(text: string, start: number): { value: string; end: number } | undefined {
  const quote = text[start];
  if (quote !== '"' && quote !== "'") return undefined;
  let close = start + 1;
  while (close < text.length && text[close] !== quote) close += quote === '"' && text[close] === '\\' ? 2 : 1;
  if (close >= text.length || !matchAt(AFTER_QUOTE, text, close + 1)) return undefined;
  const inner = text.slice(start + 1, close);
  const value =
    quote === "'" ? inner : inner.replace(/\\([nrt"\\$])/g, (_, char: string) => ESCAPES[char] ?? char);
  return { value, end: endOfLine(text, close) };
}

function bareValue(text: string, start: number): { value: string; end: number } {
  const end = endOfLine(text, start);
  // A comment needs a space before it, so that `COLOUR=#fff` keeps its value.
  const [withLead = ''] = text.slice(start - 1, end).split(/\s#/, 1);
  return { value: withLead.slice(1).trim(), end };
}

/** Reads normalized `.env` text. Nothing is expanded. Messages show no values, which may be secrets. */
export function parseEnv(
  text: string,
  name: string,
  mustBeUnique: (key: string) => boolean,
): Outcome<Record<string, string>> {
  const values = new Map<string, string>();
  for (let offset = 0; offset < text.length;) {
    const [lead, key] = matchAt(ASSIGNMENT, text, offset) ?? [];
    if (lead === undefined || key === undefined) {
      const end = endOfLine(text, offset);
      if (!NOTHING_SET.test(text.slice(offset, end).trim())) {
        return refuseText(name, text, {
          code: 'syntax',
          offset,
          message: 'Each line of a .env file must be NAME=value or a # comment.',
        });
      }
      offset = end + 1;
      continue;
    }
    const { value, end } = quotedValue(text, offset + lead.length) ?? bareValue(text, offset + lead.length);
    if ((values.get(key) ?? value) !== value && mustBeUnique(key)) {
      return refuseText(name, text, {
        code: 'duplicate_key',
        offset,
        message: `${key} is given twice, with different values. Keep one.`,
      });
    }
    values.set(key, value);
    offset = end + 1;
  }
  return accept(Object.fromEntries(values));
}
