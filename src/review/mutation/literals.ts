export interface Literals {
  readonly texts: readonly string[];
  readonly numbers: readonly number[];
}

const LITERAL = /"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|((?<![\w.)\]])-?\d+(?:\.(\d+))?(?![\w.]))/g;

/** The texts and numbers written in CEL: the values at which its answer is likely to change. */
export function literalsIn(...expressions: unknown[]): Literals {
  const source = expressions.filter((expression) => typeof expression === 'string').join(' ');
  const found = [...source.matchAll(LITERAL)];
  return {
    texts: found.flatMap(([, double, single]) => double ?? single ?? []),
    numbers: found.flatMap(([, , , number]) => (number === undefined ? [] : Number(number))),
  };
}

/** The expression with one of its numbers moved by one in its last digit, in each way that this can be done. */
export function nudged(expression: string): { from: string; to: string; expression: string }[] {
  return [...expression.matchAll(LITERAL)].flatMap(({ 3: from, 4: decimals = '', index }) =>
    from === undefined
      ? []
      : [1, -1].map((direction) => {
          const to = (Number(from) + direction * 10 ** -decimals.length).toFixed(decimals.length);
          return {
            from,
            to,
            expression: expression.slice(0, index) + to + expression.slice(index + from.length),
          };
        }),
  );
}
