import type { Labels } from '../../core/labels.js';
import type { Model } from '../../core/models/model.js';
import { checkModelRules, type ModelRule } from '../../core/models/rules.js';
import { SIDES } from './change.js';
import { boundariesOf, type SampleSpace } from './conditions.js';
import { conditionsOf, type RuleList, rulesIn, type WrittenRule } from './rules.js';
import { fieldsIn, type Ruling, type Sample, withInputs } from './search.js';

const CONDITIONS = ['when', 'require'];
const FACTS = { name: 'string', id: 'string', provider: 'string', tags: 'list', trains_on_data: 'bool' };
const MAY_BE_UNKNOWN = ['model.provider', 'model.trains_on_data'];

function rulingOf(rules: readonly ModelRule[], sample: Sample): Ruling {
  const model = {
    name: 'any',
    id: 'any',
    provider: null,
    tags: [],
    price: {},
    ...fieldsIn(sample, 'model'),
  } as Model;
  const labels = fieldsIn(sample, 'labels') as Labels;
  const objections = rules.filter((rule) => checkModelRules({ model_rules: [rule] }, model, labels)).length;
  const word = objections > 0 ? 'forbidden' : 'allowed';
  return {
    strictness: Math.min(objections, 1),
    objections,
    words: { before: `was ${word}`, after: `is ${word}` },
  };
}

export const MODEL_RULES: RuleList = {
  namedBy: 'name',
  conditions: CONDITIONS,
  subject: (name) => `The model rule ${name}`,
  trial(pair, { versions, before, after }) {
    const types = new Map([
      ...SIDES.flatMap((side) =>
        versions[side].policy.labels.map((name) => [`labels.${name}`, 'string'] as const),
      ),
      ...Object.entries(FACTS).map(([name, type]) => [`model.${name}`, type] as const),
    ]);
    const spaceOf = (rules: readonly (WrittenRule | undefined)[]): SampleSpace => {
      const { values, complete } = boundariesOf(conditionsOf(CONDITIONS, rules), types);
      const all = [...values].map(
        ([name, known]) => [name, MAY_BE_UNKNOWN.includes(name) ? [...known, undefined] : known] as const,
      );
      return { values: new Map(all), complete };
    };
    return {
      own: spaceOf([pair.before, pair.after]),
      rest: spaceOf([before, after].flatMap(rulesIn)).values,
      onlyRestricts: !pair.before,
      alone(side, sample) {
        const rules = versions[side].policy.model_rules.filter((_, index) => index === pair[side]?.index);
        return [rulingOf(rules, sample).strictness];
      },
      whole: (side, sample) => rulingOf(versions[side].policy.model_rules, sample),
      subject: (sample) => withInputs('A call', sample),
    };
  },
};
