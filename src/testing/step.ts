import { dollars, parseMoney } from '../core/money.js';
import type { Scenario } from './scenario.js';

/** The part of Cucumber's data table that the steps use. */
export interface Table {
  raw(): string[][];
  hashes(): Record<string, string>[];
}

export type Keyword = 'Given' | 'When' | 'Then';

export interface PublishedStep {
  readonly keyword: Keyword;
  /** A Cucumber expression, which may use the types in `PARAMETER_TYPES` without their prefix. */
  readonly phrase: string;
  /** A real use of the phrase. Lines after the first are its table or text block. */
  readonly example: string;
  readonly run: (scenario: Scenario, ...parameters: never[]) => unknown;
  /** For a step that may need longer than Cucumber's usual five seconds. */
  readonly timeoutMilliseconds?: number;
}

/** The phrase that an example spells: its quoted texts, amounts, durations and counts are the parameters. */
function phraseOf(example: string): string {
  return example
    .replace(/\n.*/s, '')
    .replace(/"[^"]*"/g, '{string}')
    .replace(/\$[\d.]+/g, '{money}')
    .replace(/\d+ (?:second|minute)s?/g, '{duration}')
    .replace(/\d+(?:,\d{3})*/g, '{count}');
}

type Run = PublishedStep['run'];

/** A phrase is written out only where the example cannot spell it, as with `call(s)` or `{value}`. */
type Definition = [example: string, run: Run] | [phrase: string, example: string, run: Run];

function defining(keyword: Keyword): (...definition: Definition) => PublishedStep {
  return (...definition) => {
    const [phrase, example, run] =
      definition.length === 3 ? definition : [phraseOf(definition[0]), ...definition];
    return { keyword, phrase, example, run };
  };
}

export const given = defining('Given');
export const when = defining('When');
export const then = defining('Then');

/** Gives a step ten minutes, since decoding time grows with the recording. */
export const slow = (step: PublishedStep): PublishedStep => ({ ...step, timeoutMilliseconds: 600_000 });

/** Text in quotes, true or false, or else the word as typed: the engine decides what `6` means. */
export function readValue(typed: string): string | boolean {
  if (typed === 'true' || typed === 'false') return typed === 'true';
  return /^(["']).*\1$/s.test(typed) ? typed.slice(1, -1).replace(/\\(["'])/g, '$1') : typed;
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
}

export const PARAMETER_TYPES: readonly ParameterType[] = [
  {
    name: 'value',
    regexp: /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|true|false|yes|no|on|off|-?\d+(?:\.\d+)?/,
    transformer: readValue,
  },
  { name: 'count', regexp: /\d{1,3}(?:,\d{3})+|\d+/, transformer: (typed) => Number(withoutCommas(typed)) },
  {
    name: 'money',
    regexp: /\$(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?/,
    transformer: readDollars,
  },
  {
    name: 'duration',
    regexp: /(?:\d{1,3}(?:,\d{3})+|\d+) (?:second|minute|hour|day)s?/,
    transformer: readDuration,
  },
];
