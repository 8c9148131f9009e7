// Lays a scenario's change over a policy's data.
import { formatPath, type Path } from '../core/faults.js';
import { isMapping } from '../core/json.js';
import { suggestion } from '../core/suggest.js';
import { expectThat } from './expect.js';
import { valueAt } from './value-at.js';

/** The lists of rules, and the key that names a rule in each. Several rules of a gate may share a code. */
const RULE_LISTS = [
  { at: ['tools', 'rules'], key: 'name' },
  { at: ['model_rules'], key: 'name' },
  { at: ['guards', 'custom'], key: 'name' },
  { at: ['gates', '*', 'rules'], key: 'code' },
];

const ruleListAt = (path: Path): (typeof RULE_LISTS)[number] | undefined =>
  RULE_LISTS.find(
    ({ at }) => at.length === path.length && at.every((step, index) => step === '*' || step === path[index]),
  );

type NameOf = (rule: unknown) => string;

/** Each given rule takes the place of those with its name, or else comes last. */
function withRules(rules: readonly unknown[], given: readonly unknown[], nameOf: NameOf): unknown[] {
  const names = rules.map(nameOf);
  const kept = rules.flatMap((rule, index) => {
    const namesakes = given.filter((each) => nameOf(each) === names[index]);
    if (namesakes.length === 0) return [rule];
    return names.indexOf(nameOf(rule)) === index ? namesakes : [];
  });
  return [...kept, ...given.filter((rule) => !names.includes(nameOf(rule)))];
}

/** `changes` has a change for each of some names, or a null to remove that rule. */
function amendRules(rules: readonly unknown[], changes: object, nameOf: NameOf, at: Path): unknown[] {
  const [names, byName] = [rules.map(nameOf), new Map<string, unknown>(Object.entries(changes))];
  for (const name of byName.keys())
    expectThat(
      names.includes(name),
      `${formatPath(at)} has no rule "${name}".${suggestion(name, names)} To add a rule, write it in a list.`,
    );
  return rules.flatMap((rule) => {
    const change = byName.get(nameOf(rule));
    return change === null ? [] : [change === undefined ? rule : merge(rule, change)];
  });
}

/**
 * Mappings merge key by key, and rules by name. A null removes its key, and anything else replaces, as an empty
 * list does. What the change leaves alone stays the same object.
 */
export function merge(base: unknown, change: unknown, at: Path = []): unknown {
  const list = ruleListAt(at);
  if (list) {
    const rules = Array.isArray(base) ? (base as unknown[]) : [];
    const nameOf: NameOf = (rule) => String(valueAt(rule, [list.key])).trim();
    if (isMapping(change)) return amendRules(rules, change, nameOf, at);
    if (Array.isArray(change) && change.length > 0) return withRules(rules, change, nameOf);
  }
  if (!isMapping(change)) return change;
  const merged = new Map(Object.entries(isMapping(base) ? base : {}));
  for (const [key, value] of Object.entries(change)) {
    if (value === null) merged.delete(key);
    else merged.set(key, merge(merged.get(key), value, [...at, key]));
  }
  return Object.fromEntries(merged);
}
