// The ways to compare a key that its schema can choose between. Each takes its subject with the names filled in.
import { canonicalJson } from '../../core/json.js';
import { dollars, money } from '../../core/money.js';
import type { Direction, KeyFacts, Moves, Presence } from '../../policy/key-facts.js';
import { shown } from '../trials/samples.js';
import { changeAt, type Difference, naming, type PolicyChange } from './change.js';

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export function changed(
  { at, before, after }: Difference,
  subject: string,
  direction: Direction = 'other',
  show = shown,
): PolicyChange[] {
  const predicate =
    before === undefined
      ? `is set to ${show(after)}`
      : after === undefined
        ? `is no longer set. It was ${show(before)}`
        : `changes from ${show(before)} to ${show(after)}`;
  return [changeAt(at, direction, `${subject} ${predicate}.`)];
}

function byRank({ before, after }: Difference, loosestFirst: readonly unknown[]): Direction {
  const [from = -1, to = -1] = [before, after].map((value) =>
    loosestFirst.findIndex((rank) => [rank].flat().includes(value)),
  );
  if (from < 0 || to < 0 || from === to) return 'other';
  return to > from ? 'tighter' : 'looser';
}

function byTurn({ before, after }: Difference): Direction {
  const [was, is] = [listOf(before), listOf(after)];
  // Only at the end can an item go without handing its turn to another.
  if (is.every((item, index) => item === was[index])) return 'tighter';
  return canonicalJson(is.filter((item) => was.includes(item))) === canonicalJson(was) ? 'looser' : 'other';
}

export function amount(
  difference: Difference,
  subject: string,
  moves: Moves,
  isMoney = false,
): PolicyChange[] {
  const { at, before, after } = difference;
  const sizeOf = (value: unknown): bigint | number => (isMoney ? money(String(value)) : Number(value));
  const show = (value: unknown): string =>
    isMoney
      ? `$${dollars(money(String(value)))}`
      : Number(value).toLocaleString('en', { maximumFractionDigits: 20 });
  if (before === undefined || after === undefined)
    return changed(difference, subject, moves[after === undefined ? 'removed' : 'added'], show);
  if (sizeOf(before) === sizeOf(after)) return [];
  const move = sizeOf(after) > sizeOf(before) ? 'rises' : 'falls';
  return [changeAt(at, moves[move], `${subject} ${move} from ${show(before)} to ${show(after)}.`)];
}

export function members(
  { at, before, after }: Difference,
  items: NonNullable<KeyFacts['items']>,
): PolicyChange[] {
  const { added, removed, includes = (a, b) => a === b } = items;
  const only = (list: unknown, other: unknown, [direction, words]: Presence['added']): PolicyChange[] =>
    [...new Set(listOf(list))]
      .filter((item) => !listOf(other).some((wider) => includes(String(wider), String(item))))
      .map((item) => {
        const parts = words.split('{item}').map((part) => naming(part, at));
        return changeAt(at, direction, parts.join(shown(item)));
      });
  return [...only(before, after, removed), ...only(after, before, added)];
}

export function entry({ at, after }: Difference, subject: string, presence: Presence): PolicyChange[] {
  const fate = after === undefined ? 'removed' : 'added';
  const [direction, effect] = presence[fate];
  return [changeAt(at, direction, `${subject} is ${fate}. ${effect}`.trimEnd())];
}

/** What a key's own facts make of a difference. Nothing if they leave it to the keys below. */
export function byFacts(difference: Difference, facts: KeyFacts): PolicyChange[] | undefined {
  const { at, before, after } = difference;
  if (facts.ignored) return [];
  if (facts.items) return members(difference, facts.items);
  if (facts.noun === undefined) return undefined;
  const subject = naming(facts.noun, at);
  if (facts.entry)
    return before === undefined || after === undefined ? entry(difference, subject, facts.entry) : undefined;
  if (facts.moves) return amount(difference, subject, facts.moves, facts.dollars);
  if (facts.triedInTurn) return changed(difference, subject, byTurn(difference));
  return changed(difference, subject, byRank(difference, facts.loosestFirst ?? []));
}
