import type { Edit } from '../../core/rules/rule.js';
import { NO_TEXT } from '../../policy/cel/misspellings.js';
import { quoted } from '../gherkin.js';

type Rewriting = Pick<Edit, 'value' | 'change'>;

const LITERAL = /"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|((?<![\w.)\]])-?\d+(?:\.(\d+))?(?![\w.]))/g;

/** The different texts that are written in CEL. */
export function textsIn(expression: string): string[] {
  return [
    ...new Set([...expression.matchAll(LITERAL)].flatMap(([, double, single]) => double ?? single ?? [])),
  ];
}

/** The expression with one of its numbers moved by one in its last digit, in each way that this can be done. */
export function nudged(expression: string): Rewriting[] {
  return [...expression.matchAll(LITERAL)].flatMap(({ 3: from, 4: decimals = '', index }) =>
    from === undefined
      ? []
      : [1, -1].map((direction) => {
          const to = (Number(from) + direction * 10 ** -decimals.length).toFixed(decimals.length);
          const value = expression.slice(0, index) + to + expression.slice(index + from.length);
          return { value, change: `loosened from ${from} to ${to}` };
        }),
  );
}

/** Takes each of several texts out of a condition, such as one region of a list. */
export function withoutEachText(expression: string): (Rewriting & { readonly text: string })[] {
  const texts = textsIn(expression);
  return (texts.length > 1 ? texts : []).map((text) => ({
    text,
    value: expression.replaceAll(`"${text}"`, quoted(NO_TEXT)).replaceAll(`'${text}'`, quoted(NO_TEXT)),
    change: `no longer applied to ${quoted(text)}`,
  }));
}
