import { dollars, parseMoney } from '../core/money.js';

const unquoted = (typed: string): string => typed.slice(1, -1).replace(/\\(["'])/g, '$1');

/** A number without its dollar sign and commas. Anything else stays as it is. */
export function plainNumber(typed: string): string {
  if (!/^-?\$?(\d{1,3}(,\d{3})+|\d+)(\.\d+)?$/.test(typed)) return typed;
  // Cents of zero are dropped, so that $10.00 is also a whole number.
  return typed.startsWith('$') ? typed.replace(/[$,]|\.0+$/g, '') : typed.replace(/[$,]/g, '');
}

export const isQuoted = (typed: string): boolean => /^(".*"|'.*'|“.*”|‘.*’)$/s.test(typed);

/** Text in quotes, true or false, or else the word as typed: the engine decides what `6` means. */
export function readValue(typed: string): string | boolean {
  if (typed === 'true' || typed === 'false') return typed === 'true';
  return isQuoted(typed) ? unquoted(typed) : plainNumber(typed);
}

const withoutCommas = (typed: string): string => typed.replaceAll(',', '');
const WEEKDAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];
const SECONDS_IN = { second: 1, minute: 60, hour: 3600, day: 86_400, week: 604_800 };

function readDuration(typed: string): number {
  const [count = '', unit = ''] = typed.replace(/s$/, '').split(/\s/);
  return (
    (count.startsWith('a') ? 1 : Number(withoutCommas(count))) * SECONDS_IN[unit as keyof typeof SECONDS_IN]
  );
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
  });
  defineParameterType({
    name: 'holdpoint-value',
    regexp:
      /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|“[^”]*”|‘[^’]*’|true|false|yes|no|on|off|-?\$?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?/,
    transformer: readValue,
  });
  defineParameterType({
    name: 'holdpoint-count',
    regexp: /\d{1,3}(?:,\d{3})+|\d+/,
    transformer: (typed) => Number(withoutCommas(typed)),
  });
  defineParameterType({
    name: 'holdpoint-money',
    regexp: /\$?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?/,
    transformer: readDollars,
  });
  defineParameterType({
    name: 'holdpoint-weekday',
    regexp: /Monday|Tuesday|Wednesday|Thursday|Friday|Saturday|Sunday/,
    transformer: (typed) => WEEKDAYS.indexOf(typed),
  });
  defineParameterType({
    name: 'holdpoint-duration',
    regexp: /(?:\d{1,3}(?:,\d{3})+|\d+|an?)\s(?:second|minute|hour|day|week)s?/,
    transformer: readDuration,
  });
}
