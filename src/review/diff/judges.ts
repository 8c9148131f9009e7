import { canonicalJson } from '../../core/json.js';
import { dollars, money } from '../../core/money.js';
import { changeAt, type Difference, type Direction, type Judge, naming, shown } from './change.js';

// In each subject, `{N}` stands for the name at that step of the path.

type Directed = Direction | ((difference: Difference) => Direction);

export const ignored: Judge = () => [];

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export function changed(subject: string, directed: Directed = 'other', show = shown): Judge {
  return (difference) => {
    const { at, before, after } = difference;
    const predicate =
      before === undefined
        ? `is set to ${show(after)}`
        : after === undefined
          ? `is no longer set. It was ${show(before)}`
          : `changes from ${show(before)} to ${show(after)}`;
    const direction = typeof directed === 'string' ? directed : directed(difference);
    return [changeAt(at, direction, `${naming(subject, at)} ${predicate}.`)];
  };
}

/** A setting whose values run from the loosest to the tightest. Any value that is not listed has no direction. */
export function ranked(subject: string, loosestFirst: readonly unknown[]): Judge {
  return changed(subject, ({ before, after }) => {
    const [from, to] = [loosestFirst.indexOf(before), loosestFirst.indexOf(after)];
    if (from < 0 || to < 0) return 'other';
    return to > from ? 'tighter' : 'looser';
  });
}

type Unit = 'dollars' | 'number';
type Moves = Readonly<Record<'rises' | 'falls' | 'added' | 'removed', Direction>>;

export function amount(subject: string, unit: Unit, moves: Moves): Judge {
  const sizeOf = (value: unknown): bigint | number =>
    unit === 'dollars' ? money(String(value)) : Number(value);
  const show = (value: unknown): string =>
    unit === 'dollars' ? `$${dollars(money(String(value)))}` : Number(value).toLocaleString('en', EXACT);
  return (difference) => {
    const { at, before, after } = difference;
    if (before === undefined || after === undefined)
      return changed(subject, moves[after === undefined ? 'removed' : 'added'], show)(difference);
    if (sizeOf(before) === sizeOf(after)) return [];
    const move = sizeOf(after) > sizeOf(before) ? 'rises' : 'falls';
    return [
      changeAt(at, moves[move], `${naming(subject, at)} ${move} from ${show(before)} to ${show(after)}.`),
    ];
  };
}

const EXACT = { maximumFractionDigits: 20 };

/** A most. Without one, nothing is limited. */
export function limit(subject: string, unit: Unit = 'number'): Judge {
  return amount(subject, unit, { rises: 'looser', falls: 'tighter', added: 'tighter', removed: 'looser' });
}

interface Members {
  /** The direction and the sentence for each item that comes or goes. `{item}` stands for it. */
  readonly added: readonly [Direction, string];
  readonly removed: readonly [Direction, string];
  /** Whether one item includes another. Default: when they are equal. */
  readonly includes?: (wider: string, item: string) => boolean;
}

/** A list whose order does not matter. */
export function members({ added, removed, includes = (a, b) => a === b }: Members): Judge {
  return ({ at, before, after }) => {
    const only = (list: unknown, other: unknown, [direction, words]: Members['added']): ReturnType<Judge> =>
      [...new Set(listOf(list).map(String))]
        .filter((item) => !listOf(other).some((wider) => includes(String(wider), item)))
        .map((item) => {
          const parts = words.split('{item}').map((part) => naming(part, at));
          return changeAt(at, direction, parts.join(shown(item)));
        });
    return [...only(before, after, removed), ...only(after, before, added)];
  };
}

/** A list whose items are tried in turn, so that one more is one more way to get through. */
export function candidates(subject: string): Judge {
  const isWithin = (part: unknown, whole: unknown): boolean =>
    canonicalJson(listOf(whole).filter((item) => listOf(part).includes(item))) ===
    canonicalJson(listOf(part));
  return changed(subject, ({ before, after }) => {
    // Only at the end can an item go without handing its turn to another.
    if (listOf(after).every((item, index) => item === listOf(before)[index])) return 'tighter';
    return isWithin(before, after) ? 'looser' : 'other';
  });
}

/** Something with a name, which is added or removed whole. Each sentence may go on to say what follows. */
export function entry(subject: string, { added, removed }: Omit<Members, 'includes'>): Judge {
  return ({ at, after }) => {
    const [direction, effect] = after === undefined ? removed : added;
    const sentence = `${naming(subject, at)} is ${after === undefined ? 'removed' : 'added'}. ${effect}`;
    return [changeAt(at, direction, sentence.trimEnd())];
  };
}
