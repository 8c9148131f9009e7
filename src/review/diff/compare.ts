import { canonicalJson, isMapping } from '../../core/json.js';
import type { Limits } from '../../core/limits.js';
import type { Policy } from '../../core/policy.js';
import { asEntry } from '../../policy/catalogs/facts.js';
import { entryFor } from '../../testing/key-pattern.js';
import { valueAt } from '../../testing/value-at.js';
import { type Difference, DIRECTIONS, type PolicyChange, type PolicyVersion, type Side } from './change.js';
import { changed } from './judges.js';
import { ENTRIES, KEYS, RULE_LISTS } from './keys.js';
import { meaningOf, modelsNamedBy } from './meaning.js';
import { judgeRule, pairsOf, placeOf, type RuleList } from './rules.js';

export interface WrittenPolicy {
  readonly policy: Policy;
  /** The plain data that it was made from. */
  readonly document: unknown;
}

function keyByKey(parent: Difference, skipped: readonly string[] = []): PolicyChange[] {
  const keys = new Set([...Object.keys(asEntry(parent.before)), ...Object.keys(asEntry(parent.after))]);
  return [...keys]
    .filter((key) => !skipped.includes(key))
    .flatMap((key) =>
      changesAt({
        ...parent,
        at: [...parent.at, key],
        before: valueAt(parent.before, [key]),
        after: valueAt(parent.after, [key]),
      }),
    );
}

function ruleByRule(kind: RuleList, list: Difference): PolicyChange[] {
  return pairsOf(kind, list).flatMap((pair) => {
    const changes = judgeRule(kind, list, pair);
    if (!pair.before || !pair.after) return changes;
    const rule = { ...list, at: placeOf(kind, list, pair), before: pair.before.keys, after: pair.after.keys };
    return [...changes, ...keyByKey(rule, [...kind.conditions, ...(kind.deciding ?? [])])];
  });
}

function changesAt(difference: Difference): PolicyChange[] {
  const { at, before, after } = difference;
  if (canonicalJson(before) === canonicalJson(after)) return [];
  const whole = before === undefined || after === undefined ? entryFor(ENTRIES, at) : undefined;
  const judge = whole ?? entryFor(KEYS, at);
  if (judge) return judge(difference);
  const rules = entryFor(RULE_LISTS, at);
  if (rules) return ruleByRule(rules, difference);
  if ([before, after].every((value) => value === undefined || isMapping(value))) return keyByKey(difference);
  return changed(`The setting {${at.length - 1}}`)(difference);
}

export function versionsOf(before: WrittenPolicy, after: WrittenPolicy): Record<Side, PolicyVersion> {
  const named = new Set([before, after].flatMap(({ policy }) => modelsNamedBy(policy)));
  const versionOf = ({ policy, document }: WrittenPolicy): PolicyVersion => ({
    policy,
    meaning: meaningOf(policy, document, named),
  });
  return { before: versionOf(before), after: versionOf(after) };
}

/** What a change to the policy does, with the changes that loosen it first. */
export function comparePolicies(before: WrittenPolicy, after: WrittenPolicy, limits: Limits): PolicyChange[] {
  const versions = versionsOf(before, after);
  return changesAt({
    at: [],
    before: versions.before.meaning,
    after: versions.after.meaning,
    versions,
    limits,
  }).sort((a, b) => DIRECTIONS.indexOf(a.direction) - DIRECTIONS.indexOf(b.direction));
}
