import { dollars, parseMoney } from '../core/money.js';

const unquoted = (typed: string): string => typed.slice(1, -1).replace(/\\(["'])/g, '$1');

/** Text in quotes, true or false, or else the word as typed: the engine decides what `6` means. */
export function readValue(typed: string): string | boolean {
  if (typed === 'true' || typed === 'false') return typed === 'true';
  return /^(".*"|'.*'|“.*”|‘.*’)$/s.test(typed) ? unquoted(typed) : typed;
}

const withoutCommas = (typed: string): string => typed.replaceAll(',', '');
const SECONDS_IN = { second: 1, minute: 60, hour: 3600, day: 86_400 };

function readDuration(typed: string): number {
  const [count = '', unit = ''] = typed.replace(/s$/, '').split(' ');
  return Number(withoutCommas(count)) * SECONDS_IN[unit as keyof typeof SECONDS_IN];
}

/** Spelled as the engine spells money, so that `$2.5` equals its `2.50`. Anything else is left for it to refuse. */
export function readDollars(typed: string): string {
  const digits = withoutCommas(typed.replace(/^\$/, ''));
  const amount = parseMoney(digits);
  return amount === undefined ? digits : dollars(amount);
}

export interface ParameterType {
  readonly name: string;
  readonly regexp: RegExp;
  readonly transformer: (typed: string) => unknown;
  readonly useForSnippets: boolean;
}

/**
 * The names carry a prefix, so as not to clash with a user's. An editor reads each call as it is written, so
 * the names and expressions must stay literals.
 */
export function defineParameterTypes(defineParameterType: (type: ParameterType) => void): void {
  defineParameterType({
    name: 'holdpoint-string',
    regexp: /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|“[^”]*”|‘[^’]*’/,
    transformer: unquoted,
    useForSnippets: false,
  });
  defineParameterType({
    name: 'holdpoint-value',
    regexp: /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|“[^”]*”|‘[^’]*’|true|false|yes|no|on|off|-?\d+(?:\.\d+)?/,
    transformer: readValue,
    useForSnippets: false,
  });
  defineParameterType({
    name: 'holdpoint-count',
    regexp: /\d{1,3}(?:,\d{3})+|\d+/,
    transformer: (typed) => Number(withoutCommas(typed)),
    useForSnippets: false,
  });
  defineParameterType({
    name: 'holdpoint-money',
    regexp: /\$(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?/,
    transformer: readDollars,
    useForSnippets: false,
  });
  defineParameterType({
    name: 'holdpoint-duration',
    regexp: /(?:\d{1,3}(?:,\d{3})+|\d+) (?:second|minute|hour|day)s?/,
    transformer: readDuration,
    useForSnippets: false,
  });
}
