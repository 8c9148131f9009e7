import type { Limits } from '../../core/limits.js';
import { type TextFault, tooDeep } from './syntax.js';

const EXPECTED = {
  value: 'a value',
  key: 'a key in double quotes',
  colon: 'a colon',
  separator: 'a comma or a closing bracket',
  end: 'nothing more',
};

const LITERAL = /true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const ESCAPE = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/y;
const [SPACE, QUOTE, BACKSLASH] = [0x20, 0x22, 0x5c];

export const hasJsonName = (name: string): boolean => /\.json$/i.test(name);

export const startsLikeJson = (text: string): boolean => /^\s*[[{]/.test(text);

function syntax(offset: number, problem: string): TextFault {
  return { code: 'syntax', offset, message: `This is not valid JSON: ${problem}.` };
}

function unexpected(text: string, offset: number, expected: keyof typeof EXPECTED): TextFault {
  const found = text.charAt(offset);
  if (found === '') return syntax(offset, 'it ends too soon, so it may have been cut short');
  if (found === '`') return syntax(offset, 'it may not be inside a Markdown code fence');
  if (found === '/' || found === '#') return syntax(offset, 'it may not have comments');
  if ('}]'.includes(found) && text.slice(0, offset).trimEnd().endsWith(',')) {
    return syntax(offset, 'a comma may not come before a closing bracket');
  }
  const shown = /[!-~]/.test(found)
    ? found
    : `U+${found.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;
  return syntax(offset, `${EXPECTED[expected]} should be here, not ${shown}`);
}

function endOfString(text: string, start: number): number | TextFault {
  for (let offset = start + 1; offset < text.length; offset++) {
    const code = text.charCodeAt(offset);
    if (code === QUOTE) return offset + 1;
    if (code < SPACE) return syntax(offset, 'text in quotes may not hold a line break or a tab');
    if (code !== BACKSLASH) continue;
    ESCAPE.lastIndex = offset++;
    if (!ESCAPE.test(text)) return syntax(offset - 1, 'a backslash must be doubled');
  }
  return syntax(start, 'this quote is never closed, so the text may have been cut short');
}

/**
 * Finds the first fault of JSON text without building its data. `JSON.parse` is no help here: it has
 * no depth limit, lets a repeated key win silently, and does not always say where it stopped.
 */
export function findJsonFault(
  text: string,
  limits: Limits,
  { uniqueKeys = false } = {},
): TextFault | undefined {
  // The keys so far of each open mapping, and null for each open list.
  const open: (Set<string> | null)[] = [];
  let expected = 'value' as keyof typeof EXPECTED;
  let mayClose = false;
  let offset = 0;
  while (offset < text.length) {
    const char = text.charAt(offset);
    if (char === ' ' || char === '\n' || char === '\t' || char === '\r') {
      offset++;
      continue;
    }
    const keys = open.at(-1);
    let end: number | TextFault = offset + 1;
    if (mayClose && char === (keys ? '}' : ']')) {
      open.pop();
      expected = 'separator';
    } else if (expected === 'separator' && char === ',') {
      expected = keys ? 'key' : 'value';
    } else if (expected === 'colon' && char === ':') {
      expected = 'value';
    } else if (expected === 'value' && (char === '{' || char === '[')) {
      if (open.push(char === '{' ? new Set() : null) > limits.nesting_depth) return tooDeep(offset, limits);
      expected = char === '{' ? 'key' : 'value';
    } else if (char === '"' && (expected === 'key' || expected === 'value')) {
      end = endOfString(text, offset);
      if (typeof end !== 'number') return end;
      if (expected === 'key' && uniqueKeys && keys) {
        const quoted = text.slice(offset, end);
        const key = quoted.includes('\\') ? String(JSON.parse(quoted)) : quoted.slice(1, -1);
        if (keys.has(key))
          return { code: 'duplicate_key', offset, message: `${key} is given twice. Keep one.` };
        keys.add(key);
      }
      expected = expected === 'key' ? 'colon' : 'separator';
    } else {
      LITERAL.lastIndex = offset;
      if (expected !== 'value' || !LITERAL.test(text)) return unexpected(text, offset, expected);
      end = LITERAL.lastIndex;
      expected = 'separator';
    }
    if (open.length === 0) expected = 'end';
    mayClose = expected === 'separator' || char === '{' || char === '[';
    offset = end;
  }
  return expected === 'end' ? undefined : unexpected(text, offset, expected);
}
