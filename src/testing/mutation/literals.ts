/** The texts and numbers written in CEL: the values at which its answer is likely to change. */
export function literalsIn(...expressions: unknown[]): { texts: string[]; numbers: number[] } {
  const source = expressions.filter((expression) => typeof expression === 'string').join(' ');
  const found = [...source.matchAll(/"([^"]*)"|'([^']*)'|(-?\b\d+(?:\.\d+)?)/g)];
  return {
    texts: found.flatMap(([, double, single]) => double ?? single ?? []),
    numbers: found.flatMap(([, , , number]) => (number === undefined ? [] : Number(number))),
  };
}
