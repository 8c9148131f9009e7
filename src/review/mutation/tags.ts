import type { Labels } from '../../core/labels.js';
import type { Model } from '../../core/models/model.js';
import { checkModelRules } from '../../core/models/rules.js';
import { rulesOn } from '../../core/rules/rule.js';
import { labelled, quoted } from '../gherkin.js';
import { expressionsOf } from '../trials/boundaries.js';
import { possibleValues, requiredLabels } from '../trials/declared.js';
import { textsIn } from './literals.js';
import type { KeyMutator } from './mutant.js';

/** Adds or removes the first tag that frees the model from a model rule, for a call with at most one label. */
export const tagMutants: KeyMutator = ({ base: { policy }, at }) => {
  const model = policy.models.find(String(at[1]));
  if (!model) return [];
  const { tags = [] } = model;
  const texts = rulesOn(policy, 'model')
    .flatMap(expressionsOf)
    .flatMap(([, text]) => textsIn(text));
  const labelSets: Labels[] = [
    {},
    ...policy.labels.flatMap((name) => possibleValues(policy, name, texts).map((text) => ({ [name]: text }))),
  ].map((labels) => ({ ...requiredLabels(policy), ...labels }));
  const codeFor = (one: Model, labels: Labels): string | undefined =>
    checkModelRules(policy, one, labels)?.error.code;
  for (const tag of new Set(texts)) {
    const value = tags.includes(tag) ? tags.filter((other) => other !== tag) : [...tags, tag];
    const labels = labelSets.find(
      (tried) => codeFor(model, tried) && !codeFor({ ...model, tags: value }, tried),
    );
    if (!labels) continue;
    const draft = [
      ...labelled(labels),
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
