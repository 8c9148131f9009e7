import type { Path } from '../../core/faults.js';
import { canonicalJson } from '../../core/json.js';
import { asEntry } from '../../policy/catalogs/facts.js';
import { changeAt, type Difference, type PolicyChange, shown, type Side } from './change.js';
import { sameExpression } from './conditions.js';
import { findingOf, type RuleTrial } from './search.js';

export interface WrittenRule {
  readonly index: number;
  readonly keys: Readonly<Record<string, unknown>>;
}

/** A rule in both policies. One that was added or removed is in only one. */
export type RulePair = Readonly<Partial<Record<Side, WrittenRule>>>;

/** A list of rules whose order does not matter. */
export interface RuleList {
  /** The key by which a rule is recognised in the other policy. */
  readonly namedBy: string;
  /** The keys that hold CEL. */
  readonly conditions: readonly string[];
  /** The other keys whose effect the trial finds. */
  readonly deciding?: readonly string[];
  /** The subject of a sentence, with `name` quoted already. */
  subject(name: string, at: Path): string;
  trial(pair: RulePair, list: Difference): RuleTrial;
}

export function rulesIn(list: unknown): WrittenRule[] {
  return Array.isArray(list) ? list.map((rule, index) => ({ index, keys: asEntry(rule) })) : [];
}

export function conditionsOf(
  keys: readonly string[],
  rules: readonly (WrittenRule | undefined)[],
): unknown[] {
  return rules.flatMap((rule) => keys.map((key) => rule?.keys[key]));
}

export function changedKeys({ conditions, deciding = [] }: RuleList, { before, after }: RulePair): string[] {
  return [...deciding, ...conditions].filter((key) =>
    conditions.includes(key)
      ? !sameExpression(before?.keys[key], after?.keys[key])
      : canonicalJson(before?.keys[key]) !== canonicalJson(after?.keys[key]),
  );
}

/** Rules may share a name, so the closest matches are paired first. */
export function pairsOf(kind: RuleList, list: Difference): RulePair[] {
  const [olds, news] = [new Set(rulesIn(list.before)), new Set(rulesIn(list.after))];
  const pairs: RulePair[] = [];
  const matches: ((pair: RulePair) => boolean)[] = [
    ({ before, after }) => canonicalJson(before?.keys) === canonicalJson(after?.keys),
    (pair) => changedKeys(kind, pair).length === 0,
    () => true,
  ];
  for (const match of matches) {
    for (const after of news) {
      const name = after.keys[kind.namedBy];
      const before = [...olds].find(
        (old) => old.keys[kind.namedBy] === name && match({ before: old, after }),
      );
      if (!before) continue;
      pairs.push({ before, after });
      olds.delete(before);
      news.delete(after);
    }
  }
  return [...pairs, ...[...olds].map((before) => ({ before })), ...[...news].map((after) => ({ after }))];
}

/** Named as diagnostics and refusals name it: by its name where that is unique, and else by its index. */
export function placeOf(
  { namedBy }: RuleList,
  { at }: Difference,
  { before, after = before }: RulePair,
): Path {
  return [...at, namedBy === 'name' ? String(after?.keys.name) : (after?.index ?? 0)];
}

function whatChanged(keys: readonly string[], { before, after }: RulePair): string {
  const valueOf = (rule: WrittenRule | undefined, key: string): string =>
    rule?.keys[key] === undefined ? 'nothing' : shown(rule.keys[key]);
  if (before && after)
    return `changes its ${keys.map((key) => `${key} from ${valueOf(before, key)} to ${valueOf(after, key)}`).join(', and its ')}`;
  const values = keys.map((key) => `${key} ${valueOf(after ?? before, key)}`);
  return `is ${after ? 'added' : 'removed'}: ${values.join(', ')}`;
}

/** What became of one rule, judged by its effect. */
export function judgeRule(kind: RuleList, list: Difference, pair: RulePair): PolicyChange[] {
  const keys = changedKeys(kind, pair);
  if (keys.length === 0) return [];
  const { direction, reason, example } = findingOf(kind.trial(pair, list));
  if (!direction && pair.before && pair.after) return [];
  const subject = kind.subject(shown((pair.after ?? pair.before)?.keys[kind.namedBy]), list.at);
  const why = direction ? reason : 'By itself, that decides nothing differently.';
  const sentence = `${subject} ${whatChanged(keys, pair)}.${why ? ` ${why}` : ''}`;
  return [changeAt(placeOf(kind, list, pair), direction ?? 'other', sentence, example)];
}
