import type { Labels } from '../../core/labels.js';
import type { Model } from '../../core/models/model.js';
import { checkModelRules } from '../../core/models/rules.js';
import { conditionsOf, rulesIn } from '../diff/rules.js';
import { valueAt } from '../../testing/value-at.js';
import { literalsIn } from './literals.js';
import { type KeyMutator, quoted } from './mutant.js';

/** Adds or removes the first tag that frees the model from a model rule, for a call with at most one label. */
export const tagMutants: KeyMutator = ({ base: { policy, source }, at }) => {
  const model = policy.models.find(String(at[1]));
  if (!model) return [];
  const { tags = [] } = model;
  const { texts } = literalsIn(
    ...conditionsOf(['when', 'require'], rulesIn(valueAt(source.document, ['model_rules']))),
  );
  const labelled: Labels[] = [
    {},
    ...policy.labels.flatMap((name) => texts.map((text) => ({ [name]: text }))),
  ];
  const codeFor = (one: Model, labels: Labels): string | undefined =>
    checkModelRules(policy, one, labels)?.error.code;
  for (const tag of new Set(texts)) {
    const value = tags.includes(tag) ? tags.filter((other) => other !== tag) : [...tags, tag];
    const labels = labelled.find(
      (tried) => codeFor(model, tried) && !codeFor({ ...model, tags: value }, tried),
    );
    if (!labels) continue;
    const draft = [
      ...Object.entries(labels).map(([name, text]) => `Given the label ${quoted(name)} is ${quoted(text)}`),
      `When the agent calls the model ${quoted(model.name)}`,
      `Then the call is refused with "${codeFor(model, labels)}"`,
    ];
    const change = `${tags.includes(tag) ? 'removed' : 'added'} the tag ${quoted(tag)}`;
    return [
      { at, value, change, title: `A model rule forbids ${quoted(model.name)}`, drafts: () => [draft] },
    ];
  }
  return [];
};
