import type { Labels } from '../../core/labels.js';
import { type Model, modelNamed } from '../../core/models/model.js';
import { type ModelRule, rulesOn } from '../../core/rules/rule.js';
import { MODEL_FIELDS, readModelRule } from '../../policy/rules/models.js';
import { labelled, policySays, quoted } from '../gherkin.js';
import { boundariesOf } from './boundaries.js';
import { withPossibleLabels } from './declared.js';
import { fieldsIn, type Sample, type SampleSpace, shown, withInputs } from './samples.js';
import { bothOf, type RuleKind, type Ruling, SIDES } from './trial.js';

const INVENTED = 'newcomer';
const MAY_BE_UNKNOWN = ['model.provider', 'model.trains_on_data'];

const labelsIn = (sample: Sample): Labels => fieldsIn(sample, 'labels') as Labels;

const modelIn = (sample: Sample): Model => ({
  name: INVENTED,
  id: INVENTED,
  provider: null,
  tags: [],
  price: {},
  ...fieldsIn(sample, 'model'),
});

function objects(rule: ModelRule | undefined, model: Model, labels: Labels): boolean {
  const judgement = rule?.judge({ model, labels });
  return judgement !== undefined && (judgement.applies || judgement.error !== undefined);
}

function rulingOf(rules: readonly ModelRule[], sample: Sample): Ruling {
  const [model, labels] = [modelIn(sample), labelsIn(sample)];
  const objections = rules.filter((rule) => objects(rule, model, labels)).length;
  const word = objections > 0 ? 'forbidden' : 'allowed';
  return {
    strictness: Math.min(objections, 1),
    objections,
    words: { before: `was ${word}`, after: `is ${word}` },
  };
}

export const MODEL_RULES: RuleKind<ModelRule> = {
  noun: ({ name }) => `model rule ${shown(name)}`,
  title: ({ name }) => `The rule ${quoted(name)} forbids a model`,
  showsAlone: true,
  read: readModelRule,
  trial({ policies, rules }) {
    const types = new Map([
      ...SIDES.flatMap((side) => policies[side].labels.map((name) => [`labels.${name}`, 'string'] as const)),
      ...[...MODEL_FIELDS].map(([name, type]) => [`model.${name}`, type.replace(/<.*/, '')] as const),
    ]);
    const spaceOf = (some: readonly ModelRule[]): SampleSpace => {
      const { values, complete } = boundariesOf(some, types);
      const all = [...values].map(
        ([name, known]) => [name, MAY_BE_UNKNOWN.includes(name) ? [...known, undefined] : known] as const,
      );
      return { values: withPossibleLabels(new Map(all), [policies.before, policies.after]), complete };
    };
    const all = SIDES.flatMap((side) => rulesOn(policies[side], 'model'));
    return {
      own: spaceOf(bothOf(rules)),
      rest: () => spaceOf(all).values,
      size: all.length,
      onlyRestricts: !rules.before,
      alone: (side, sample) => [Number(objects(rules[side], modelIn(sample), labelsIn(sample)))],
      whole: (side, sample) => rulingOf(rulesOn(policies[side], 'model'), sample),
      subject: (sample) => withInputs('A call', sample),
      // The policy's own models come first, and then one that is declared with the sample's facts.
      drafts(sample) {
        const [{ name, id, tags, trains_on_data }, labels] = [modelIn(sample), labelsIn(sample)];
        const calling = (model: string): string[] => [
          ...labelled(labels),
          `When the agent calls the model ${quoted(model)}`,
          `Then the model is forbidden by ${quoted(rules.before?.name ?? '')}`,
        ];
        const freed = [...policies.before.models.declared, name].filter((each) => {
          const model = modelNamed(policies.before, each);
          return objects(rules.before, model, labels) && !objects(rules.after, model, labels);
        });
        const facts = { id, tags, trains_on_data: trains_on_data ?? null };
        return [
          ...freed.slice(0, 3).map(calling),
          [policySays({ models: { [name]: facts } }), ...calling(name)],
        ];
      },
    };
  },
};
