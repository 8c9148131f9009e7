import { canonicalJson, isMapping } from '../../core/json.js';
import type { Limits } from '../../core/limits.js';
import { asEntry } from '../../policy/catalogs/facts.js';
import { DIRECTIONS } from '../../policy/key-facts.js';
import { valueAt } from '../../testing/value-at.js';
import { shown } from '../trials/samples.js';
import type { Difference, PolicyChange, WrittenPolicy } from './change.js';
import { changed } from './judges.js';
import { judgeKey } from './keys.js';
import { meaningOf, modelsNamedBy } from './meaning.js';
import { compareRules } from './rules.js';

function changesAt(difference: Difference): PolicyChange[] {
  const { at, before, after } = difference;
  if (canonicalJson(before) === canonicalJson(after)) return [];
  const judged = judgeKey(difference);
  if (judged) return judged;
  if (![before, after].every((value) => value === undefined || isMapping(value)))
    return changed(difference, `The setting ${shown(at.at(-1))}`);
  const keys = new Set([before, after].flatMap((value) => Object.keys(asEntry(value))));
  return [...keys].flatMap((key) =>
    changesAt({
      ...difference,
      at: [...at, key],
      before: valueAt(before, [key]),
      after: valueAt(after, [key]),
    }),
  );
}

/** What a change to the policy does, with the changes that loosen it first. */
export function comparePolicies(before: WrittenPolicy, after: WrittenPolicy, limits: Limits): PolicyChange[] {
  const named = new Set([before, after].flatMap(({ policy }) => modelsNamedBy(policy)));
  const ofKeys = changesAt({
    at: [],
    before: meaningOf(before, named),
    after: meaningOf(after, named),
    policies: { before: before.policy, after: after.policy },
    limits,
  });
  return [...ofKeys, ...compareRules({ before, after }, limits)].sort(
    (a, b) => DIRECTIONS.indexOf(a.direction) - DIRECTIONS.indexOf(b.direction),
  );
}
