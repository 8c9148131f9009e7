// Longer text is no slip of the finger, and comparing it would be slow.
const LONGEST_COMPARED = 300;

function editDistance(a: string, b: string): number {
  let twoBack: number[] = [];
  let previous = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let row = 1; row <= a.length; row++) {
    const current = [row];
    for (let column = 1; column <= b.length; column++) {
      const swapped = a[row - 1] === b[column - 2] && a[row - 2] === b[column - 1];
      current[column] = Math.min(
        (previous[column] ?? Infinity) + 1,
        (current[column - 1] ?? Infinity) + 1,
        (previous[column - 1] ?? Infinity) + (a[row - 1] === b[column - 1] ? 0 : 1),
        swapped ? (twoBack[column - 2] ?? Infinity) + 1 : Infinity,
      );
    }
    [twoBack, previous] = [previous, current];
  }
  return previous[b.length] ?? 0;
}

/** The candidate that `typed` most likely stands for, within `tolerance` edits. */
export function nearest(
  typed: string,
  candidates: Iterable<string>,
  tolerance = Math.max(1, Math.ceil(typed.length / 3)),
): string | undefined {
  const wanted = typed.slice(0, LONGEST_COMPARED).toLowerCase();
  let best: string | undefined;
  let bestDistance = tolerance + 1;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - wanted.length) >= bestDistance) continue;
    const distance = editDistance(wanted, candidate.toLowerCase());
    if (distance < bestDistance) [best, bestDistance] = [candidate, distance];
  }
  return best;
}

/** The candidate that is so close to `typed` that one is taken for a slip of the other. */
export function nearMiss(typed: string, candidates: Iterable<string>): string | undefined {
  return nearest(typed, candidates, typed.length < 6 ? 1 : 2);
}

/** The one choice that `typed` is short for, as "args" is for "arguments". */
function shortenedAs(typed: string, choices: readonly string[]): string | undefined {
  const stem = typed.replace(/s$/, '');
  const longer = choices.filter((choice) => stem.length >= 3 && choice.startsWith(stem));
  return longer.length === 1 ? longer[0] : undefined;
}

const MOST_LISTED = 16;

/** A sentence, with a leading space, that names the likely meaning or else the choices; or nothing. */
export function suggestion(typed: string, candidates: Iterable<string>): string {
  const choices = [...candidates];
  const likely = nearest(typed, choices) ?? shortenedAs(typed, choices);
  if (likely !== undefined) return ` Did you mean ${likely}?`;
  return choices.length > 0 && choices.length <= MOST_LISTED ? ` Choose from: ${choices.join(', ')}.` : '';
}
